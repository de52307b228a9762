KERNEL {
  BEGIN();
  const index_t start = get_group_id(0) * share;
  for (index_t task = start; task < min(start + share, tasks); ++task) {
    const index_t row = parts == 1 ? task : task / parts;
    const index_t part = task - row * parts;
    const index_t last = min((part + 1) * chunk, extent);
    lanes before = IDENTITY;
    if (part > 0) before = total_until(row, part - 1, 0);

    // Small terms meet each other before they meet the large total of the earlier chunks.
    lanes carry = IDENTITY;
    index_t i = part * chunk;
#pragma unroll 1
    for (; i + WIDTH_vector <= last; i += WIDTH_vector) {
      const lanes_vector scanned = SCAN_LANES(load_vector(row, i));
      store_vector(row, i, COMBINE_vector(SPLAT(before), COMBINE_vector(SPLAT(carry), scanned)));
      carry = COMBINE(carry, LAST_LANE(scanned));
    }
#pragma unroll 1
    for (; i < last; ++i) {
      carry = COMBINE(carry, load(row, i));
      store(row, i, COMBINE(before, carry));
    }
  }
}
