// How claret's own kernels want a loop compiled.
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
// For CPUs, whose gathers and scatters are slower than a few loads and stores.
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable)")
