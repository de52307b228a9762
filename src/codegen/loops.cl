// How claret's own kernels want a loop compiled.
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
// For CPUs, whose gathers and scatters are slower than a few loads and stores.
#define SCALAR_LOOP _Pragma("clang loop vectorize(disable)")

// The built-in function does nothing on PoCL. Any address will do, also one outside its buffer.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define PREFETCH(address) __builtin_prefetch((void*)(size_t)(address))
#else
#define PREFETCH(address) ((void)0)
#endif

// PoCL's own conversions take vectors apart.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define CONVERT_LANES(type, lanes) __builtin_convertvector(lanes, type)
#else
#define CONVERT_LANES(type, lanes) CONVERTER_TO(type)(lanes)
// In pieces, or `builtin_declarations` would find that every kernel needs all of PoCL's header.
#define CONVERTER_TO(type) convert##_##type
#endif
