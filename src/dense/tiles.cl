// The GPU skeleton: one tile of the result for each work-group. While one pair of operand tiles in
// local memory is multiplied, the next is on its way through registers into the other pair.
//
// A core in front of this text says how tiles lie in local memory, and multiplies them.
KERNEL {
  BEGIN();
  __local staged_t staged[2][A_STAGED + B_STAGED] __attribute__((aligned(16)));
  const task_t task = task_at(CONTEXT, get_group_id(0), A_LINES, B_LINES);

  REALS(A_WIDTH) next_A[A_SHARE];
  REALS(B_WIDTH) next_B[B_SHARE];
  fetch_A(CONTEXT, next_A, task.batch, task.top, task.first);
  fetch_B(CONTEXT, next_B, task.batch, task.left, task.first);
  sums_t sums;
  clear(&sums);

  uint turn = 0;
  ROLLED for (index_t k = task.first; k < task.last; k += TILE_DEPTH, turn ^= 1) {
    deposit_A(staged[turn], next_A, task.last - k);
    deposit_B(staged[turn] + A_STAGED, next_B, task.last - k);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (k + TILE_DEPTH < task.last) {
      fetch_A(CONTEXT, next_A, task.batch, task.top, k + TILE_DEPTH);
      fetch_B(CONTEXT, next_B, task.batch, task.left, k + TILE_DEPTH);
    }
    accumulate(&sums, staged[turn], staged[turn] + A_STAGED);
  }
  store_sums(CONTEXT, &sums, task, staged[0]);
  END();
}
