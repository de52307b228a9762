# The iterative eigensolvers add no kernels of their own, so one run of them is enough.
set_property(TEST linalg.phone APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-Eigsh.*:PowerIteration.*)
