// Sums of integers of the type COUNTS across a work-group, whose size is a power of two.
#define SCAN_RUN (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define SCAN_RUNS (GROUP_SIZE / SCAN_RUN)

typedef struct {
  COUNTS each[SCAN_RUNS][SCAN_RUN + 1];  // The gap keeps the runs in different banks.
  COUNTS runs[SCAN_RUNS];
} scan_room;

// The sum of `mine` over the earlier work-items. All must call it, and meet at a barrier before
// they use the room again.
INLINE COUNTS sum_before(__local scan_room* room, const COUNTS mine) {
  const uint rank = LOCAL_RANK;
  room->each[rank / SCAN_RUN][rank % SCAN_RUN] = mine;
  BARRIER_IF(true);
  if (rank < SCAN_RUNS) {
    COUNTS sum = 0;
#pragma unroll
    for (int k = 0; k < SCAN_RUN; ++k) {
      const COUNTS own = room->each[rank][k];
      room->each[rank][k] = sum;
      sum += own;
    }
    room->runs[rank] = sum;
  }
  BARRIER_IF(true);
  COUNTS before = room->each[rank / SCAN_RUN][rank % SCAN_RUN];
#pragma unroll
  for (uint k = 0; k + 1 < SCAN_RUNS; ++k) {
    if (k < rank / SCAN_RUN) before += room->runs[k];
  }
  return before;
}
