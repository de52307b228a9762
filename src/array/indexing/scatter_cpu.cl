// A thread owns a range of the target's rows, and applies the entries for them in order.
KERNEL {
  BEGIN();
  const index_t first_task = get_group_id(0) * share;
  for (index_t task = first_task; task < min(first_task + share, tasks); ++task) {
    const index_t o = task / ranges;
    const index_t low = task % ranges * range;
    const index_t high = min(low + range, rows);
    for (index_t k = 0; k < count; ++k) {
#if MISSES_CACHE
      const index_t coming = min((index_t)row_of[min(k + 32, count - 1)], rows - 1);
      PREFETCH(target + read_target_from(o, coming, 0));
#endif
      const index_t row = row_of[k];
      if (row < low || row >= high) continue;
      for (index_t i = 0; i < (ONE_VECTOR ? 1 : inner); i += WIDTH) {
        const lanes_t given = load(o, k, i);
        write_target(o, row, i, (ADDS ? ADD(read_target(o, row, i), given) : given));
      }
    }
  }
}
