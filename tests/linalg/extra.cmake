# The iterative eigensolvers add no kernels of their own, so one run of them is enough. The phone run
# stays on the default driver: see the faults in drivers in docs/architecture.md.
set_property(TEST linalg.phone PROPERTY ENVIRONMENT CLARET_EMULATE=phone
  GTEST_FILTER=-Eigsh.*:PowerIteration.*)
