// Reduces `count` vectors of neighbouring columns row by row, so that memory is read in order.
INLINE void strip_FORM(CONTEXT_PARAMETERS, const index_t piece, const index_t left,
                       const int count) {
  lanes_FORM run[STRIP / WIDTH_FORM];
  lanes_FORM total[STRIP / WIDTH_FORM];
  if (count == 0) return;
  for (int k = 0; k < count; ++k) run[k] = total[k] = IDENTITY_FORM;
  const index_t plane = piece / parts;
  const index_t first = piece % parts * chunk;
  const index_t last = min(first + chunk, extent);
  for (index_t row = first; row < last; ++row) {
#pragma unroll 1
    for (int k = 0; k < count; ++k) {
      run[k] = COMBINE_FORM(run[k], load_FORM(plane, row, left + k * WIDTH_FORM));
    }
    if (row % 32 != 31) continue;
#pragma unroll 1
    for (int k = 0; k < count; ++k) {
      SETTLE_FORM(total[k], run[k]);
    }
  }
#pragma unroll 1
  for (int k = 0; k < count; ++k)
    store_FORM(piece, left + k * WIDTH_FORM, COMBINE_FORM(total[k], run[k]));
}
