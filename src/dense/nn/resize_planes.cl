// Interpolates along two neighbouring axes at once, on a GPU. A work-item makes ROWS results, one
// below the other. TABLE has TAPS pairs of an index and a weight for each row of the result, and
// then for each column.
#define EACH(index, count) UNROLLED for (int index = 0; index < (count); ++index)

KERNEL {
  BEGIN();
  if (get_global_id(0) >= tasks) return;
  const index_t task = get_global_id(0), column = task / INNER, band = column / width;
  const index_t plane = band / bands, top = band % bands * ROWS;
  const index_t x = column % width, channel = task % INNER;
  __global const PAIR* const taps = (__global const PAIR*)(TABLE);
  REAL sums[ROWS];
  EACH(r, ROWS) {
    sums[r] = 0;
    EACH(i, TAPS) {
      const PAIR down = taps[min(top + r, height - 1) * TAPS + i];
      REAL line = 0;
      EACH(j, TAPS) {
        const PAIR across = taps[(height + x) * TAPS + j];
        line += across.y * load(plane, (index_t)down.x, (index_t)across.x, channel);
      }
      sums[r] += down.y * line;
    }
  }
  EACH(r, ROWS) {
    if (top + r < height) store(plane, top + r, x, channel, RESULT(sums[r]));
  }
}
