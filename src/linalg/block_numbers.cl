// The arithmetic of kernels on blocks. A CPU can work on several real matrices ABREAST, one in each
// lane of its vectors. Then T is such a vector, and so are a `truth` and a `whole` number, and code
// must choose with `?:` where it would branch.
#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)

#ifndef ABREAST
#define ABREAST 1
#endif

typedef T element;
typedef T_real real_element;

#if T_BYTES == (T_IS_COMPLEX ? 16 : 8)
#define LIMIT(name) DBL_##name
#define REAL double
#define REAL_BITS long
#else
#define LIMIT(name) FLT_##name
#define REAL float
#define REAL_BITS int
#endif

#if ABREAST == 1
#define WIDE(type) type
#define ANY(holds) (holds)
#define CONVERT(type, x) (type)(x)
typedef bool truth;
typedef int whole;
#else
#define WIDE(type) JOIN(type, ABREAST)
#define ANY(holds) any(holds)
#define CONVERT(type, x) CONVERT_LANES(WIDE(type), x)
typedef WIDE(REAL_BITS) truth;
typedef WIDE(REAL_BITS) whole;
#undef T
#undef T_real
#define T WIDE(REAL)
#define T_real WIDE(REAL)
#define conj_T(z) (z)
#define real_T(z) (z)
#define divide_T(a, b) ((a) / (b))
#endif

typedef WIDE(REAL_BITS) bits;
#define AS_BITS(x) JOIN(as_, WIDE(REAL_BITS))(x)
#define AS_REAL(x) JOIN(as_, WIDE(REAL))((bits)(x))

// Magnitudes have the order of their bits, in which NaN is the largest. A CPU also finds the
// largest integer faster.
static inline bits size_in_bits(T_real x) { return AS_BITS(fabs(x)); }

#if T_IS_COMPLEX
static inline T from_real(T_real x) { return (T)(x, (T_real)0); }
static inline T_real imaginary(T z) { return z.y; }
static inline T_real magnitude(T z) { return fabs(z.x) + fabs(z.y); }
static inline bits largest_part(T z) { return max(size_in_bits(z.x), size_in_bits(z.y)); }
static inline T_real squared(T z) { return z.x * z.x + z.y * z.y; }
static inline truth is_finite(T z) { return isfinite(z.x) && isfinite(z.y); }
#else
static inline T from_real(T_real x) { return x; }
static inline T_real imaginary(T z) { return 0; }
static inline T_real magnitude(T z) { return fabs(z); }
static inline bits largest_part(T z) { return size_in_bits(z); }
static inline T_real squared(T z) { return z * z; }
static inline truth is_finite(T z) { return isfinite(z); }
#endif

#define ZERO from_real(0)
#define ONE from_real(1)

#if T_IS_COMPLEX
// On whole pairs, since Intel's CPU compiler drops a term of the scalar form across a barrier.
static inline T times(T a, T b) { return a.xx * b + (T)(-a.y, a.y) * b.yx; }
#else
// A macro, so that the compiler can fuse the product with the sum around it.
#define times(a, b) ((a) * (b))
#endif

static inline T conjugate_if(long wanted, T z) { return wanted ? conj_T(z) : z; }
static inline T conj_times(T a, T b) { return times(conj_T(a), b); }
static inline T inverse_or_zero(T z) { return magnitude(z) == 0 ? ZERO : divide_T(ONE, z); }

// The divisor that brings `peak` between 1 and 2 without rounding. Its inverse is in range too.
static inline T_real power_of_two_for(const bits peak) {
  return clamp(AS_REAL(peak & AS_BITS((T_real)INFINITY)), LIMIT(MIN), 1 / LIMIT(MIN));
}
