// Eight values at a time, so that 512 work-items need three rounds. All take part in the last.
// The rounds are written out because PoCL miscompiles loops of barriers after an early return.
#define TEAM_ROUND(combine)                                                                \
  if (count > 8 && rank >= (count + 7) / 8 && rank < count) shared[rank * stride] = mine;  \
  BARRIER_IF(count > 8);                                                                   \
  if (count > 8) {                                                                         \
    const uint survivors = (count + 7) / 8;                                                \
    for (uint k = 1; k < 8; ++k) {                                                         \
      const uint other = rank + k * survivors;                                             \
      if (rank < survivors && other < count) mine = combine(mine, shared[other * stride]); \
    }                                                                                      \
    count = survivors;                                                                     \
  }

INLINE T NAME(T mine, __local T* shared, const uint rank, const uint size, const uint stride) {
  uint count = size;
  TEAM_ROUND(COMBINE)
  TEAM_ROUND(COMBINE)
  TEAM_ROUND(COMBINE)
  if (size > 1 && rank < count) shared[rank * stride] = mine;
  BARRIER_IF(size > 1);
  if (size > 1) {
    mine = shared[0];
    for (uint k = 1; k < count; ++k) mine = COMBINE(mine, shared[k * stride]);
  }
  BARRIER_IF(size > 1);
  return mine;
}
