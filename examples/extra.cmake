# The dot product again, from binaries that the build makes. Drivers read bitcode only from an LLVM
# no newer than their own, hence the fixed version.
find_program(CLARET_CLANG clang-15)
find_program(CLARET_LLVM_SPIRV llvm-spirv-15)

if(CLARET_CLANG AND CLARET_LLVM_SPIRV)
  set(dot ${CMAKE_CURRENT_BINARY_DIR}/dot)
  add_custom_command(OUTPUT ${dot}.spir ${dot}.spv
    COMMAND ${CLARET_CLANG} -c -emit-llvm -target spir64 -cl-std=CL1.2 -cl-kernel-arg-info
            -Xclang -no-opaque-pointers ${CMAKE_CURRENT_LIST_DIR}/kernels/dot.cl -o ${dot}.spir
    COMMAND ${CLARET_LLVM_SPIRV} --spirv-max-version=1.0 ${dot}.spir -o ${dot}.spv
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/kernels/dot.cl VERBATIM)
  add_custom_target(dot_binaries DEPENDS ${dot}.spir ${dot}.spv)
  add_dependencies(example_dot_product dot_binaries)

  add_test(NAME example.dot_product.spir COMMAND example_dot_product ${dot}.spir)
  add_test(NAME example.dot_product.spirv COMMAND example_dot_product ${dot}.spv)
  set_tests_properties(example.dot_product.spir PROPERTIES SKIP_REGULAR_EXPRESSION "cannot load")
  if(second_driver)
    set_tests_properties(example.dot_product.spirv PROPERTIES
      ENVIRONMENT "${second_driver}")
  else()
    set_tests_properties(example.dot_product.spirv PROPERTIES SKIP_REGULAR_EXPRESSION "cannot load")
  endif()
endif()

find_package(CLBlast QUIET)
if(CLBlast_FOUND)
  add_executable(example_clblast ${CMAKE_CURRENT_LIST_DIR}/interop/clblast.cpp)
  claret_configure(example_clblast)
  target_link_libraries(example_clblast PRIVATE claret clblast OpenCL::OpenCL)
  add_test(NAME example.clblast COMMAND example_clblast)
endif()

# It builds many kernels, which the second driver does in half the time.
set_tests_properties(example.digits PROPERTIES ENVIRONMENT "${second_driver}")
