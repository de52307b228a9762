// What a CPU needs to move between lanes that follow a line and lanes that cross the lines.
#define EACH_LANE UNROLLED for (uint lane = 0; lane < WIDTH; ++lane)

typedef union {
  point_t point;
  struct {
    real_t re[WIDTH], im[WIDTH];
  } lane;
} split_point_t;

// The halves of the vectors keep to themselves until the last step, as SIMD units like best. Each
// round of unzipping moves one bit of the lane number into the row number.
#define HALF (WIDTH / 2)
#if WIDTH == 8
#define EVEN(a, b) (lanes_t)(a.s0, a.s2, b.s0, b.s2, a.s4, a.s6, b.s4, b.s6)
#define ODD(a, b) (lanes_t)(a.s1, a.s3, b.s1, b.s3, a.s5, a.s7, b.s5, b.s7)
#else
#define EVEN(a, b) (lanes_t)(a.s0, b.s0, a.s2, b.s2)
#define ODD(a, b) (lanes_t)(a.s1, b.s1, a.s3, b.s3)
#endif

INLINE void transpose_square(lanes_t* rows) {
#if WIDTH > 2
#pragma unroll
  for (uint done = 1; done < HALF; done *= 2) {
    lanes_t before[WIDTH];
    EACH_LANE before[lane] = rows[lane];
    EACH_LANE {
      const uint pair = lane / HALF * HALF + 2 * lane % HALF;
      const lanes_t a = before[pair], b = before[pair + 1];
      rows[lane] = 2 * lane % WIDTH < HALF ? EVEN(a, b) : ODD(a, b);
    }
  }
#endif
#pragma unroll
  for (uint k = 0; k < HALF; ++k) {
    const lanes_t a = rows[k], b = rows[k + HALF];
    rows[k] = (lanes_t)(a.lo, b.lo);
    rows[k + HALF] = (lanes_t)(a.hi, b.hi);
  }
}
