# GCC cannot compile Eigen's prefetches without optimisation after a precompiled header.
set_source_files_properties(solve/methods_test.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
