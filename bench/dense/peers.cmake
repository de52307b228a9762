pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)
pkg_check_modules(clblast REQUIRED IMPORTED_TARGET clblast)
target_link_libraries(bench_dense_rows PUBLIC PkgConfig::openblas PkgConfig::clblast)
