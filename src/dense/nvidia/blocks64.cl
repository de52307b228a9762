// Blocks of 16 lines by 8 terms of f64. A lane holds one term from each quarter: x and z from the
// first eight lines, x and y from the first four terms.
#define BLOCK_DEPTH 8

typedef double staged_t;
typedef double4 block_t;

// Adds the product of `a` and eight lines of `b`.
INLINE double4 multiply_add(const block_t a, const block_t b, const bool upper,
                            const double4 sums) {
  double x = sums.x, y = sums.y, z = sums.z, w = sums.w;
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+d"(x), "+d"(y), "+d"(z), "+d"(w)
      : "d"(a.x), "d"(a.y), "d"(a.z), "d"(a.w), "d"(upper ? b.y : b.x), "d"(upper ? b.w : b.z));
  return (double4)(x, y, z, w);
}
