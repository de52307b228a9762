// Adds up the slices of a split product, always in the same order. TEAM work-items share a vector.
#define VECTORS (GROUP_SIZE / TEAM)

KERNEL {
  BEGIN();
  const index_t count = batches * rows * (columns / STORE_WIDTH);
  const index_t slices = CEIL_DIV(depth, slice_depth);
  const uint member = LOCAL_RANK / VECTORS;
  __global const REALS(STORE_WIDTH)* const terms = (__global const REALS(STORE_WIDTH)*)partial_sums;
  __local REALS(STORE_WIDTH) shared[TEAM > 1 ? GROUP_SIZE : 1];

  const index_t end = min((index_t)(get_group_id(0) + 1) * chunk, count);
  for (index_t start = get_group_id(0) * chunk; start < end; start += VECTORS) {
    const index_t item = start + LOCAL_RANK % VECTORS;
    REALS(STORE_WIDTH) sums = 0;
#pragma unroll 4
    for (index_t slice = member; slice < slices; slice += TEAM) {
      sums += terms[slice * count + min(item, end - 1)];
    }
#if TEAM > 1
    shared[LOCAL_RANK] = sums;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member == 0) {
      for (uint other = 1; other < TEAM; ++other) sums += shared[other * VECTORS + LOCAL_RANK];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (member == 0 && item < end) {
      const index_t line = item * STORE_WIDTH / columns;
      store(line / rows, line % rows, item * STORE_WIDTH % columns, sums);
    }
    settle();
  }
  END();
}
