// For too few columns to fill a sector. A work-group takes one chunk through local memory, where
// each work-item runs down RUN rows of one column.
KERNEL {
  BEGIN();
  __local lanes tile[RUN * GROUP_SIZE];
  __local lanes totals[GROUP_SIZE];
  const int rank = LOCAL_RANK, columns = inner;
  const index_t plane = get_group_id(0) / parts;
  const index_t part = get_group_id(0) - plane * parts;
  const index_t first = part * chunk * inner;
  const int count = min(chunk, extent - part * chunk) * inner;
#pragma unroll
  for (int k = 0; k < RUN; ++k) {
    const int i = k * GROUP_SIZE + rank;
    tile[i] = load(plane, first + min(i, count - 1));
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int column = rank % columns, top = (rank - column) * RUN + column;
  const int end = min(top + RUN * columns, count);
  lanes mine = IDENTITY;
  for (int i = top; i < end; i += columns) tile[i] = mine = COMBINE(mine, tile[i]);
  totals[rank] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = columns; distance < GROUP_SIZE; distance *= 2) {
    if (rank >= distance) mine = COMBINE(totals[rank - distance], mine);
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[rank] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  lanes before = IDENTITY;
  if (part > 0) before = total_until(plane, part - 1, column);
  if (rank >= columns) before = COMBINE(before, totals[rank - columns]);
  for (int i = top; i < end; i += columns) tile[i] = COMBINE(before, tile[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int k = 0; k < RUN; ++k) {
    const int i = k * GROUP_SIZE + rank;
    if (i < count) store(plane, first + i, tile[i]);
  }
}
