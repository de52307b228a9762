// Moves each row's keys into the order of one digit. Threads that share a row each take a chunk,
// and learn from an earlier launch how often each digit occurs in the others.
#define DIGIT(key) ((uint)((key) >> shift) & (DIGITS - 1))

KERNEL {
  BEGIN();
  const index_t first_task = get_group_id(0) * share;
  for (index_t task = first_task; task < min(first_task + share, tasks); ++task) {
    const index_t row = task / chunks;
    const index_t own = task % chunks;
    const index_t start = row * row_length;
    const index_t end = min((own + 1) * chunk, row_length);
    int next[DIGITS];
    if (ONLY_COUNTS || chunks == 1) {
      for (int digit = 0; digit < DIGITS; ++digit) next[digit] = 0;
      for (index_t i = own * chunk; i < end; ++i) ++next[DIGIT(key_at(start + i))];
    }
#if ONLY_COUNTS
    for (int digit = 0; digit < DIGITS; ++digit)
      counts[(row * DIGITS + digit) * chunks + own] = next[digit];
#else
    int before = 0;
    if (chunks == 1) {
      for (int digit = 0; digit < DIGITS; ++digit) {
        before += next[digit];
        next[digit] = before - next[digit];
      }
    } else {
      for (int digit = 0; digit < DIGITS; ++digit) {
        for (index_t other = 0; other < chunks; ++other) {
          if (other == own) next[digit] = before;
          before += counts[(row * DIGITS + digit) * chunks + other];
        }
      }
    }
    for (index_t i = own * chunk; i < end; ++i) {
      const KEY key = key_at(start + i);
      const int place = next[DIGIT(key)]++;
      if (place >= kept_length) continue;
      put(row * kept_length + place, key, origin_at(start + i, i));
      // A core's own prefetcher cannot follow a stream for each digit.
      if (MISSES_CACHE) prepare_put(row * kept_length + place + 8);
    }
#endif
  }
}
