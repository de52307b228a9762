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
#pragma unroll 4
  for (index_t row = part * chunk; row < last; ++row) {
    carry = COMBINE(carry, load(plane, row, column));
    store(plane, row, column, COMBINE(before, carry));
  }
}
