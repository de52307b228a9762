// For tiny matrices, which the cache holds anyway. Each work-group has a chunk of the results.
KERNEL {
  BEGIN();
  const index_t across = columns / STORE_WIDTH;
  const index_t start = get_group_id(0) * chunk;
  const index_t end = min(start + chunk, batches * rows * across);
  ROLLED for (index_t item = start + LOCAL_RANK; item < end; item += GROUP_SIZE) {
    const index_t batch = item / across / rows;
    const index_t row = item / across % rows;
    const index_t column = item % across * STORE_WIDTH;
    const REALS(STORE_WIDTH) sums = plain_sums(CONTEXT, batch, row, column, 0, depth);
    store(batch, row, column, sums);
    settle();
  }
  END();
}
