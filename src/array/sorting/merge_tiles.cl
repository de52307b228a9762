// Sorts runs of 2^span_bits keys. A tile holds one run of a long row, or several short rows, each
// filled up with keys that stay last.
KERNEL {
  DECLARE_TILE();
  BEGIN();
  const int span = 1 << span_bits;
  const index_t first_row = (index_t)get_group_id(0) / runs * (TILE >> span_bits);
  const index_t run = (index_t)get_group_id(0) % runs;
  const int own = LOCAL_RANK * ITEMS;
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const int item = k * GROUP_SIZE + LOCAL_RANK;
    const index_t row = first_row + (item >> span_bits);
    const index_t place = run * TILE + (item & (span - 1));
    keys[AT(item)] = row < rows && place < row_length ? keys_in[row * row_length + place] : ~(KEY)0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  KEY mine[ITEMS];
  int origins[ITEMS];
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    mine[k] = keys[AT(own + k)];
    origins[k] = run * TILE + (own & (span - 1)) + k;
  }
  // Only neighbours are exchanged, which keeps equal keys in order.
#pragma unroll
  for (int round = 0; round < ITEMS; ++round) {
#pragma unroll
    for (int k = round % 2; k + 1 < ITEMS; k += 2) {
      const KEY low = mine[k], high = mine[k + 1];
      const int first = origins[k], second = origins[k + 1];
      mine[k] = min(low, high);
      mine[k + 1] = max(low, high);
      origins[k] = high < low ? second : first;
      origins[k + 1] = high < low ? first : second;
    }
  }
  publish(keys, order, mine, origins);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int sorted = ITEMS; sorted < span; sorted *= 2) {
    const int taken = own & (2 * sorted - 1);
    if (taken < kept) merge(keys, order, own - taken, sorted, 2 * sorted, taken, mine, origins);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (taken < kept) publish(keys, order, mine, origins);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const int item = k * GROUP_SIZE + LOCAL_RANK;
    const index_t row = first_row + (item >> span_bits);
    const int rank = item & (span - 1);
    if (row < rows && rank < kept && run * TILE + rank < row_length) {
      const index_t at = row * kept_length + run * kept + rank;
      keys_out[at] = keys[AT(item)];
      if (WITH_ORDER) order_out[at] = order[AT(item)];
    }
  }
}
