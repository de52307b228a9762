# The tests have no terminal, so they call what draws on one.
target_sources(cli_test PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/terminal.cpp)
target_include_directories(cli_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
