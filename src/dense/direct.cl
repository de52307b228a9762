// For tiny matrices, which the cache holds anyway. Each work-group has a chunk of the results.
KERNEL {
  BEGIN();
  const index_t across = columns / STORE_WIDTH;
  const index_t start = get_group_id(0) * chunk;
  const index_t end = min(start + chunk, batches * rows * across);
  // A work-item that has the chunk to itself counts, where others must divide.
  index_t batch = start / across / rows, row = start / across % rows, run = start % across;
  ROLLED for (index_t item = start + LOCAL_RANK; item < end; item += GROUP_SIZE) {
    if (GROUP_SIZE > 1)
      batch = item / across / rows, row = item / across % rows, run = item % across;
    const index_t column = run * STORE_WIDTH;
    const REALS(STORE_WIDTH) sums = plain_sums(CONTEXT, batch, row, column, 0, depth);
    store(batch, row, column, sums);
    settle();
    if (++run < across) continue;
    run = 0;
    if (++row == rows) row = 0, ++batch;
  }
  END();
}
