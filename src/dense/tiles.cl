// The GPU skeleton: one tile of the result for each work-group. While one pair of operand tiles in
// local memory is multiplied, the next AHEAD pairs are on their way through registers.
//
// A core in front of this text says how tiles lie in local memory, and multiplies them.
#define STAGE_SIZE LARGER(A_STAGED + B_STAGED, SPARE_BYTES / 2 / sizeof(staged_t))

typedef struct {
  REALS(A_WIDTH) a[A_SHARE];
  REALS(B_WIDTH) b[B_SHARE];
} share_t;

INLINE void fetch(CONTEXT_PARAMETERS, share_t* share, const task_t task, const index_t k,
                  const bool may_overhang) {
  fetch_A(CONTEXT, share->a, task.batch, task.top, k, may_overhang);
  fetch_B(CONTEXT, share->b, task.batch, task.left, k, may_overhang);
}

KERNEL {
  TARGET();
  BEGIN();
  __local staged_t staged[2][STAGE_SIZE] __attribute__((aligned(128)));
  const task_t task = task_at(CONTEXT, get_group_id(0), A_LINES, B_LINES);
  sums_t sums;
  clear(&sums);

  // The terms are taken from the back, so that the loop never meets an incomplete tile.
  index_t k = (task.last - 1) / TILE_DEPTH * TILE_DEPTH;
  share_t coming[AHEAD];
  UNROLLED for (int set = 0; set < AHEAD; ++set) {
    fetch(CONTEXT, coming + set, task, max(k - set * TILE_DEPTH, task.first), true);
  }
  uint turn = 0;
  ROLLED while (k >= task.first) {
    UNROLLED for (int set = 0; set < AHEAD; ++set, k -= TILE_DEPTH, turn ^= 1) {
      if (set > 0 && k < task.first) break;
      deposit_A(staged[turn], coming[set].a);
      deposit_B(staged[turn] + A_STAGED, coming[set].b);
      barrier(CLK_LOCAL_MEM_FENCE);
      const index_t next = k - AHEAD * TILE_DEPTH;
      if (next >= task.first) fetch(CONTEXT, coming + set, task, next, false);
      accumulate(&sums, staged[turn], staged[turn] + A_STAGED);
    }
  }
  store_sums(CONTEXT, &sums, task, (__local real*)staged);
  END();
}
