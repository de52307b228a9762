if(NOT TARGET claret_onnx)
  set_target_properties(onnx_test PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(onnx onnx.phone PROPERTIES DISABLED ON)
  return()
endif()

set(example ${PROJECT_SOURCE_DIR}/examples/onnx)
add_library(instance_norm_plugin SHARED ${example}/instance_norm_plugin.cpp)
claret_configure(instance_norm_plugin)
target_compile_definitions(instance_norm_plugin PUBLIC EXAMPLE_DIR="${example}")
target_link_libraries(instance_norm_plugin PUBLIC claret::onnx)

add_executable(example_custom_operator ${example}/custom_operator.cpp)
claret_configure(example_custom_operator)
target_link_libraries(example_custom_operator PRIVATE instance_norm_plugin)
add_test(NAME example.custom_operator COMMAND example_custom_operator)

add_dependencies(onnx_test instance_norm_plugin)
target_compile_definitions(onnx_test PRIVATE EXAMPLE_DIR="${example}"
  PLUGIN="$<TARGET_FILE:instance_norm_plugin>")
target_link_libraries(onnx_test PRIVATE claret::onnx onnx)
