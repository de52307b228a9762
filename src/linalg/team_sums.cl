// Sums over a work-group, in a fixed order. A call may follow another with the same count and space
// without a barrier between.
#define SUM_LANES (GROUP < 16 ? GROUP : 16)
#define SUM_SPACE(count) ((count) * (GROUP + SUM_LANES + 2))

// Replaces each of the `count` values by its sum, for all work-items.
INLINE void team_sums(T* values, const int count, __local T* space) {
#if GROUP > 1
  __local T* lanes = space + count * GROUP;
  __local T* totals = lanes + count * (SUM_LANES + 1);
  UNROLLED for (int k = 0; k < count; ++k) space[k * GROUP + RANK] = values[k];
  SYNCHRONISE();
  SHARED_LOOP(task, 0, count * SUM_LANES) {
    const int k = task / SUM_LANES, lane = task % SUM_LANES;
    T sum = ZERO;
    for (int i = 0; i < GROUP; i += SUM_LANES) sum += space[k * GROUP + i + lane];
    lanes[k * (SUM_LANES + 1) + lane] = sum;
  }
  SYNCHRONISE();
  SHARED_LOOP(k, 0, count) {
    T sum = ZERO;
    for (int lane = 0; lane < SUM_LANES; ++lane) sum += lanes[k * (SUM_LANES + 1) + lane];
    totals[k] = sum;
  }
  SYNCHRONISE();
  UNROLLED for (int k = 0; k < count; ++k) values[k] = totals[k];
#endif
}

INLINE T team_sum(T value, __local T* space) {
  team_sums(&value, 1, space);
  return value;
}
