# The other suites fail in c64 when a CPU driver runs the GPU kernels, for a cause that is not known:
# see the limits in docs/linalg.md. They all run with the default device's own kernels.
set_property(TEST linalg.phone APPEND PROPERTY ENVIRONMENT GTEST_FILTER=Factorisations.*:Cholesky.*)
