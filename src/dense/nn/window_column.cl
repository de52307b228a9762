// ROWS results one below the other, in each of LANES neighbouring columns of a plane. They share
// the loads under their windows. With more than one lane, no window meets padding at the sides.
#define FOR_LANES(name) JOIN(name, LANES)

INLINE void FOR_LANES(column_)(CONTEXT_PARAMETERS, const index_t plane, const index_t y,
                               const index_t x) {
  const index_t input[] = INPUT, output[] = OUTPUT, before[] = BEFORE;
  const index_t window[] = WINDOW, strides[] = STRIDES;
  const index_t top = y * strides[0] - before[0], left = x * strides[1] - before[1];
  const TERMS(LANES) neutral = NEUTRAL;
  TERMS(LANES) sums[ROWS];
  EACH(r, ROWS) sums[r] = neutral;
  EACH(line, LINES) EACH(across, LINE_TAPS) {
    const index_t row = clamp(top + line, (index_t)0, input[0] - 1);
    index_t column = left + across;
    if (IS_PADDED && LANES == 1) column = clamp(column, (index_t)0, input[1] - 1);
    TERMS(LANES) tap = FOR_LANES(load_)(plane, row, column, 0);
    if (IS_PADDED && (row != top + line | column != left + across)) tap = neutral;
    EACH(r, ROWS) {
      const int down = line - r * strides[0];
      if (down < 0 || down >= window[0]) continue;
      sums[r] = FOR_LANES(COMBINE_)(sums[r], tap,
                                    load_weight(down * window[1] + across, plane % outputs));
    }
  }
  EACH(r, ROWS) {
    const index_t corner[] = {top + r * strides[0], left};
    if (y + r < output[0]) FOR_LANES(store_)(plane, y + r, x, FINISHED(sums[r], corner));
  }
}
