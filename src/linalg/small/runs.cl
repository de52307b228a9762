// A run is LANES neighbouring elements of a column, as one vector of real numbers. Columns are
// padded with zeros to whole runs.
#if EXACT
typedef T run_t;
#define load_run(p) (*(p))
#define store_run(run, p) (*(p) = (run))
#define within(run, i, first, end) (run)
#define sum_of(run) (T_IS_COMPLEX ? real_T(run) + imaginary(run) : real_T(run))
#else
typedef JOIN(T_real, WIDTH) run_t;
#define load_run(p) LOAD_NUMBERS(0, (SPACE const T_real*)(p))
#define store_run(run, p) STORE_NUMBERS(run, 0, (SPACE T_real*)(p))
#if WIDTH == 8
#define LOAD_NUMBERS vload8
#define STORE_NUMBERS vstore8
#define PLACES (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#define HALVED(run) (run.lo + run.hi)
#else
#define LOAD_NUMBERS vload4
#define STORE_NUMBERS vstore4
#define PLACES (int4)(0, 1, 2, 3)
#define HALVED(run) run
#endif

// The run from row i on, with zeros outside a range of rows.
INLINE run_t within(const run_t run, const int i, const int first, const int end) {
  const JOIN(int, WIDTH) rows = PLACES / (WIDTH / LANES) + i;
  return CONVERT_LANES(JOIN(REAL_BITS, WIDTH), rows >= first & rows < end) ? run : (run_t)0;
}

INLINE T_real sum_of(const run_t run) {
  const JOIN(T_real, 2) two = HALVED(run).lo + HALVED(run).hi;
  return two.x + two.y;
}
#endif

#if T_IS_COMPLEX
INLINE run_t times_i(const run_t run) {
  run_t turned;
  turned.even = -run.odd;
  turned.odd = run.even;
  return turned;
}
#define scaled(run, factor) ((run) * (factor).x + times_i(run) * (factor).y)
#define element_of(real, imaginary) (T)(real, imaginary)
#else
#define times_i(run) (run)  // Only for imaginary parts, which are dropped.
#define scaled(run, factor) ((run) * (factor))
#define element_of(real, imaginary) (real)
#endif

INLINE T part_of_product(SPACE const T* x, SPACE const T* y, const int first, const int rows,
                         const int sharer, const int sharers) {
  run_t reals = 0, imaginaries = 0;
  RUNS(i, first, rows, sharer, sharers) {
    const run_t some_x = within(load_run(x + i), i, first, INT_MAX), some_y = load_run(y + i);
    reals += some_x * some_y;
    imaginaries += times_i(some_x) * some_y;
  }
  return element_of(sum_of(reals), sum_of(imaginaries));
}

// x^H y from row `first` on, and this sharer's part of it.
#define product_of(x, y, first, rows) part_of_product(x, y, first, rows, 0, 1)
#define own_product(x, y, first, rows) part_of_product(x, y, first, rows, SHARER, SHARERS)

// This sharer's part of y -= factor x, over a range of rows. It writes whole runs.
INLINE void subtract(SPACE T* y, const T factor, SPACE const T* x, const int first, const int end) {
  OWN_RUNS(i, first, end) {
    const run_t some_x = within(load_run(x + i), i, first, end);
    store_run(load_run(y + i) - scaled(some_x, factor), y + i);
  }
}
