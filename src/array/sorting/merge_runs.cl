// Each work-group makes one tile of a merged pair, from the parts of the two runs that `splits`
// name.
KERNEL {
  DECLARE_TILE();
  BEGIN();
  const merge_task task = task_of(CONTEXT, get_group_id(0), kept_length);
  const index_t left = splits[2 * get_group_id(0)];
  const int middle = splits[2 * get_group_id(0) + 1] - left;
  const int end = task.to - task.from;
  const index_t right = task.middle + task.from - left;

  KEY mine[ITEMS];
  int origins[ITEMS];
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const int item = min(k * GROUP_SIZE + (int)LOCAL_RANK, end - 1);
    const index_t at = task.source + (item < middle ? left + item : right + item - middle);
    mine[k] = keys_in[at];
    origins[k] = ORDER_IN(at, 0);
  }
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    keys[AT(k * GROUP_SIZE + LOCAL_RANK)] = mine[k];
    if (WITH_ORDER) order[AT(k * GROUP_SIZE + LOCAL_RANK)] = origins[k];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const int taken = LOCAL_RANK * ITEMS;
  if (taken < end) merge(keys, order, 0, middle, end, taken, mine, origins);
  barrier(CLK_LOCAL_MEM_FENCE);
  publish(keys, order, mine, origins);
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const int item = k * GROUP_SIZE + LOCAL_RANK;
    if (item < end) {
      keys_out[task.target + task.from + item] = keys[AT(item)];
      if (WITH_ORDER) order_out[task.target + task.from + item] = order[AT(item)];
    }
  }
}
