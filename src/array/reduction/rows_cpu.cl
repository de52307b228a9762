// A thread takes whole rows, which stay in its cache from pass to pass.
#define BLOCK (32 * WIDTH)

#define PASS(n)                                                                    \
  for (index_t i = first; i < vector_end;) {                                       \
    const index_t block_end = min(i + BLOCK, vector_end);                          \
    ROLLED for (; i < block_end; i += WIDTH) vector_term##n(row, i, true);         \
    if (i < vector_end) settle##n();                                               \
  }                                                                                \
  ROLLED for (index_t i = vector_end; i < last; ++i) single_term##n(row, i, true); \
  finish##n(1)

KERNEL {
  BEGIN();
  const index_t start = get_group_id(0) * share;
  for (index_t task = start; task < min(start + share, tasks); ++task) {
    const index_t row = parts == 1 ? task : task / parts;
    const index_t first = (task - row * parts) * chunk;
    const index_t last = min(first + chunk, extent);
    const index_t vector_end = last - last % WIDTH;
    PASSES
    if (HAS_SWEEP) {
#pragma unroll 1
      for (index_t i = first; i < vector_end; i += WIDTH) vector_sweep(row, i);
#pragma unroll 1
      for (index_t i = vector_end; i < last; ++i) single_sweep(row, i);
    }
    tail(task);
  }
}
