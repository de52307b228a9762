// Each work-group is one thread with one contiguous chunk.
#define BLOCK (32 * WIDTH)

KERNEL {
  BEGIN();
  index_t i = get_group_id(0) * chunk;
  const index_t end = min(i + chunk, size);
  const index_t vector_end = end - end % WIDTH;
  while (i < vector_end) {
    const index_t block_end = min(i + BLOCK, vector_end);
#pragma unroll 1
    for (; i < block_end; i += WIDTH) visit_vector(i);
    settle();
  }
#pragma unroll 1
  for (; i < end; ++i) visit(i);
  END();
}
