// Scans `count` vectors of neighbouring columns, a few rows at a time so that memory is read in
// order.
#define BAND 8

INLINE void strip_FORM(CONTEXT_PARAMETERS, const index_t piece, const index_t left,
                       const int count) {
  lanes_FORM runs[STRIP / WIDTH_FORM];
  lanes_FORM totals[STRIP / WIDTH_FORM];
  if (count == 0) return;
  const index_t plane = piece / parts;
  const index_t part = piece % parts;
  const index_t last = min((part + 1) * chunk, extent);
#pragma unroll 1
  for (int k = 0; k < count; ++k) {
    runs[k] = totals[k] = IDENTITY_FORM;
    if (part > 0) totals[k] = total_until_FORM(plane, part - 1, left + k * WIDTH_FORM);
  }
  for (index_t top = part * chunk; top < last; top += BAND) {
#pragma unroll 1
    for (int k = 0; k < count; ++k) {
      lanes_FORM run = runs[k], total = totals[k];
#pragma unroll 1
      for (index_t row = top; row < min(top + BAND, last); ++row) {
        run = COMBINE_FORM(run, load_FORM(plane, row, left + k * WIDTH_FORM));
        store_FORM(plane, row, left + k * WIDTH_FORM, COMBINE_FORM(total, run));
      }
      SETTLE_FORM(total, run);
      runs[k] = run;
      totals[k] = total;
    }
  }
}
