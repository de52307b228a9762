// Each work-group is one thread with one contiguous chunk. It reads STREAMS parts of the chunk side
// by side, since a core's prefetcher cannot fill the memory bus from a single one.
#define BLOCK (32 * WIDTH)
#define STEP (8 * WIDTH)

KERNEL {
  BEGIN();
  const index_t start = get_group_id(0) * share * BLOCK;
  const index_t end = min(start + share * BLOCK, size);
  const index_t vector_end = end - end % WIDTH;
  const index_t part = (end - start + STREAMS * BLOCK - 1) / (STREAMS * BLOCK) * BLOCK;
  for (index_t done = 0; done < part; done += STEP) {
#pragma unroll 1
    for (index_t first = start + done; first < vector_end; first += part) {
      const index_t last = min(first + STEP, vector_end);
#pragma unroll 1
      for (index_t i = first; i < last; i += WIDTH) visit_vector(i);
    }
    if (done % (BLOCK / STREAMS) == 0) settle();
  }
#pragma unroll 1
  for (index_t i = vector_end; i < end; ++i) visit(i);
  END();
}
