find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests spend their time in kernels, so optimising them would only slow the build.
add_compile_options($<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
# Clang reports that RapidCheck uses std::aligned_storage.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
claret_configure(test_support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
claret_precompile(test_support <random> support/support.hpp)
target_compile_definitions(test_support PUBLIC CLARET_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CLARET_CLI="$<TARGET_FILE_NAME:claret_cli>")
target_link_libraries(test_support PUBLIC claret GTest::gmock rapidcheck fmt::fmt OpenCL::OpenCL
  Eigen3::Eigen nlohmann_json::nlohmann_json)

# Settings that select another OpenCL driver, which must load SPIR-V. It takes the phone runs.
set(second_driver "$ENV{CLARET_SECOND_DRIVER}")

# Each folder with *_test.cpp files is one program. Unless it tests host code alone, it runs again
# with the GPU skeletons under a phone's limits.
set(with_command cli kernels onnx mpi)
set(host_only runtime io cli stress)
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
foreach(area IN LISTS areas)
  file(GLOB area_sources CONFIGURE_DEPENDS ${area}/*.cpp)
  add_executable(${area}_test ${area_sources})
  claret_configure(${area}_test)
  claret_join_folders(${area}_test)
  target_link_libraries(${area}_test PRIVATE test_support)
  target_precompile_headers(${area}_test REUSE_FROM test_support)
  if(area IN_LIST with_command)
    add_dependencies(${area}_test claret_cli)
  endif()
  add_test(NAME ${area} COMMAND ${area}_test)
  if(NOT area IN_LIST host_only)
    add_test(NAME ${area}.phone COMMAND ${area}_test)
    set_tests_properties(${area}.phone PROPERTIES ENVIRONMENT "CLARET_EMULATE=phone;${second_driver}")
  endif()
  include(${area}/extra.cmake OPTIONAL)
endforeach()

# Each example checks its own answer.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp)
foreach(source IN LISTS examples)
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  claret_configure(example_${name})
  target_link_libraries(example_${name} PRIVATE claret)
  if(first_example)
    target_precompile_headers(example_${name} REUSE_FROM ${first_example})
  else()
    set(first_example example_${name})
    target_precompile_headers(${first_example} PRIVATE <claret/claret.hpp> <iostream>)
  endif()
  add_test(NAME example.${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples)
  set_tests_properties(example.${name} PROPERTIES SKIP_RETURN_CODE 77)  # Its data is missing.
endforeach()
include(${PROJECT_SOURCE_DIR}/examples/extra.cmake OPTIONAL)
include(docs/docs.cmake)

add_test(NAME package COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
  -DBINARY_DIR=${PROJECT_BINARY_DIR} -DGENERATOR=${CMAKE_GENERATOR}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/package/check.cmake)
