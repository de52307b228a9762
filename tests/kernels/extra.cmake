target_compile_definitions(kernels_test PRIVATE CLARET_LOGS="${CMAKE_CURRENT_LIST_DIR}/logs")
