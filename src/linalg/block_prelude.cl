// What all kernels on blocks share. The macros that reach elements expect a variable `batch`.
#if CROWDED
#define KERNEL __kernel void
#define GROUP_NUMBER ((uint)get_global_id(0))
#define RANK ((int)get_local_id(1))  // Zero. With a constant, PoCL 7.1 miscompiles the loops.
#else
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define GROUP_NUMBER ((uint)get_group_id(0))
#define RANK ((int)get_local_id(0))
#endif
// For functions of local memory. If PoCL 3.1 moves an array's address into one that it has not
// inlined, all work-groups share that array.
#define INLINE static inline __attribute__((always_inline))
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

typedef struct {
  long offset, batch_stride, row_stride, column_stride;
  int rows, columns;
  long conjugated;
} placement;

#define BLOCK_OF(type, name) __global type *name##_memory, const placement name
#define BLOCK(name) BLOCK_OF(T, name)
#define AT(name, row, column)                                                       \
  name##_memory[name.offset + batch * name.batch_stride + (row) * name.row_stride + \
                (column) * name.column_stride]
#define READ(name, row, column) conjugate_if(name.conjugated, AT(name, row, column))

// Of a block whose columns are contiguous.
#define COLUMN(name, column) (&AT(name, 0, column))

// Each matrix has `groups` work-groups. These are the matrix and the group's number within it.
#define BATCH(groups) ((long)(GROUP_NUMBER / (uint)(groups)))
#define PART(groups) ((int)(GROUP_NUMBER % (uint)(groups)))

// A loop that the work-group shares.
#define SHARED_LOOP(i, first, end) for (int i = (first) + RANK; i < (end); i += GROUP)

#if GROUP == 1
#define SYNCHRONISE()
#else
#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// Lets a CPU's compiler vectorise the loop that follows, and so reorder its sums. No pass through
// it may read what another one writes.
#if GROUP == 1 && !CROWDED && !T_IS_COMPLEX
#define VECTORISED _Pragma("clang loop vectorize(assume_safety)")
#define VECTORISED_OR(pragma) VECTORISED
#else
#define VECTORISED
#define VECTORISED_OR(pragma) _Pragma(pragma)
#endif

#define FLAWS __global int* first_flaws
#define NOT_FINITE 0
#define SINGULAR 1
#define REPORT(flaw, column, columns) \
  atomic_min(first_flaws + (flaw), (int)batch * (columns) + (column))
#define REPORT_UNLESS_POSITIVE(pivot, column, columns) \
  if (!(pivot >= LIMIT(MIN) && isfinite(pivot)))       \
  REPORT(isfinite(pivot) ? SINGULAR : NOT_FINITE, column, columns)

#if T_BYTES == (T_IS_COMPLEX ? 16 : 8)
#define LIMIT(name) DBL_##name
#define REAL_BITS long
#define AS_BITS(x) as_long(x)
#define AS_REAL(bits) as_double(bits)
#else
#define LIMIT(name) FLT_##name
#define REAL_BITS int
#define AS_BITS(x) as_int(x)
#define AS_REAL(bits) as_float((int)(bits))
#endif

#if T_IS_COMPLEX
static inline T from_real(T_real x) { return (T)(x, (T_real)0); }
static inline T_real imaginary(T z) { return z.y; }
static inline T_real magnitude(T z) { return fabs(z.x) + fabs(z.y); }
static inline T_real largest_part(T z) { return max(fabs(z.x), fabs(z.y)); }
static inline T_real squared(T z) { return z.x * z.x + z.y * z.y; }
static inline bool is_finite(T z) { return isfinite(z.x) && isfinite(z.y); }
#else
static inline T from_real(T_real x) { return x; }
static inline T_real imaginary(T z) { return 0; }
static inline T_real magnitude(T z) { return fabs(z); }
static inline T_real largest_part(T z) { return fabs(z); }
static inline T_real squared(T z) { return z * z; }
static inline bool is_finite(T z) { return isfinite(z); }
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
static inline T_real power_of_two_for(const T_real peak) {
  const T_real power = AS_REAL(AS_BITS(peak) & AS_BITS((T_real)INFINITY));
  return clamp(power, LIMIT(MIN), 1 / LIMIT(MIN));
}
