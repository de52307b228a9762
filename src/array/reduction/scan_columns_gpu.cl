// Each work-item runs down one chunk of one column of vectors.
KERNEL {
  BEGIN();
  const index_t vectors = inner / WIDTH;
  const index_t task = get_global_id(0);
  const index_t piece = task / vectors;
  const index_t column = (task - piece * vectors) * WIDTH;
  const index_t plane = piece / parts;
  const index_t part = piece - plane * parts;
  if (plane >= outer) return;

  lanes before = IDENTITY;
  if (part > 0) before = total_until(plane, part - 1, column);
  lanes carry = IDENTITY;
  const index_t last = min((part + 1) * chunk, extent);
  for (index_t top = part * chunk; top < last; top += BAND) {
    lanes held[BAND];  // Loads that come before all stores wait for memory together.
#pragma unroll
    for (int k = 0; k < BAND; ++k) held[k] = load(plane, min(top + k, last - 1), column);
#pragma unroll
    for (int k = 0; k < BAND; ++k) {
      carry = COMBINE(carry, held[k]);
      if (top + k < last) store(plane, top + k, column, COMBINE(before, carry));
    }
  }
}
