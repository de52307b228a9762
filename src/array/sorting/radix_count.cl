// Stores the keys, and counts their digits for all passes. Each of a row's `counters` work-groups
// takes some of its tiles.
KERNEL {
  __local int seen[PASSES][DIGITS];
  BEGIN();
  const int rank = LOCAL_RANK;
  const index_t row = (index_t)get_group_id(0) / counters;
  for (int pass = 0; pass < PASSES; ++pass) seen[pass][rank] = 0;
  if (get_global_id(0) < PASSES) tickets[rank] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (index_t tile = (index_t)get_group_id(0) % counters; tile < tiles; tile += counters) {
    const index_t first = row * row_length + tile * TILE;
    const int count = min((index_t)TILE, row_length - tile * TILE);
    KEY mine[ITEMS];
#pragma unroll
    for (int k = 0; k < ITEMS; ++k) mine[k] = key_at(first + min(k * GROUP_SIZE + rank, count - 1));
    for (int pass = 0; pass < PASSES; ++pass) NOTICES(pass, row)[tile * DIGITS + rank] = 0;
#pragma unroll
    for (int k = 0; k < ITEMS; ++k) {
      if (k * GROUP_SIZE + rank >= count) continue;
      keys_out[first + k * GROUP_SIZE + rank] = mine[k];
#pragma unroll
      for (int pass = 0; pass < PASSES; ++pass) atomic_inc(seen[pass] + DIGIT(mine[k], pass));
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int pass = 0; pass < PASSES; ++pass)
    counts[(get_group_id(0) * PASSES + pass) * DIGITS + rank] = seen[pass][rank];
}
