# fuzz/run links these with libFuzzer. Here they are only compiled, so that they cannot go stale.
add_library(fuzz_targets OBJECT ${PROJECT_SOURCE_DIR}/fuzz/matrix_market.cpp
  ${PROJECT_SOURCE_DIR}/fuzz/npy.cpp)
claret_configure(fuzz_targets)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_targets PRIVATE claret)
