// Sums over a work-group, in a fixed order. A call may follow another with the same count and space
// without a barrier between.
#define SUM_LANES (GROUP < 16 ? GROUP : 16)
#define SUM_SPACE(count) ((count) * (GROUP + SUM_LANES + 2))

// In pairs, since each sum waits for its operands. `count` is a power of two up to 16.
INLINE T sum_in_pairs(__local const T* first, const int count, const int step) {
  T some[16];
  UNROLLED for (int k = 0; k < count; ++k) some[k] = first[k * step];
  UNROLLED for (int width = 8; width > 0; width /= 2) {
    UNROLLED for (int k = 0; k < 8; ++k) if (k < width && width < count) some[k] += some[k + width];
  }
  return some[0];
}

// Replaces each of the `count` values by its sum, for all work-items.
INLINE void team_sums(T* values, const int count, __local T* space) {
#if GROUP > 1
  __local T* lanes = space + count * GROUP;
  __local T* totals = lanes + count * (SUM_LANES + 1);
  UNROLLED for (int k = 0; k < count; ++k) space[k * GROUP + RANK] = values[k];
  SYNCHRONISE();
  SHARED_LOOP(task, 0, count * SUM_LANES) {
    const int k = task / SUM_LANES, lane = task % SUM_LANES;
    lanes[k * (SUM_LANES + 1) + lane] =
        sum_in_pairs(space + k * GROUP + lane, GROUP / SUM_LANES, SUM_LANES);
  }
  SYNCHRONISE();
  SHARED_LOOP(k, 0, count) totals[k] = sum_in_pairs(lanes + k * (SUM_LANES + 1), SUM_LANES, 1);
  SYNCHRONISE();
  UNROLLED for (int k = 0; k < count; ++k) values[k] = totals[k];
#endif
}

INLINE T team_sum(T value, __local T* space) {
  team_sums(&value, 1, space);
  return value;
}
