// For a few results of many terms, where a tile would be mostly padding. Each work-item sums all
// the results over its share of the terms, and the shares meet in local memory at the end.
#define RESULTS (ITEM_ROWS * ITEM_COLUMNS)
#define TEAM (GROUP_SIZE < 16 ? GROUP_SIZE : 16)

INLINE void sum_share(CONTEXT_PARAMETERS, real* sums, const task_t task) {
  UNROLLED for (uint at = 0; at < RESULTS; ++at) sums[at] = 0;
#pragma unroll 2
  for (index_t k = task.first + LOCAL_RANK; k < task.last; k += GROUP_SIZE) {
    real right[ITEM_COLUMNS];
    UNROLLED for (int j = 0; j < ITEM_COLUMNS; ++j) right[j] = one_of_B(task.batch, j, k);
    UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
      const real left = one_of_A(task.batch, i, k);
      UNROLLED for (int j = 0; j < ITEM_COLUMNS; ++j) sums[i * ITEM_COLUMNS + j] += left * right[j];
    }
  }
}

KERNEL {
  BEGIN();
  __local real shares[TEAM][RESULTS | 1];
  const task_t task = task_at(CONTEXT, get_group_id(0), ITEM_ROWS, ITEM_COLUMNS);
  real sums[RESULTS];
  sum_share(CONTEXT, sums, task);

  __local real* const share = shares[LOCAL_RANK % TEAM];
  ROLLED for (uint team = 0; team < CEIL_DIV(GROUP_SIZE, TEAM); ++team) {
    if (LOCAL_RANK / TEAM == team) {
      UNROLLED for (uint at = 0; at < RESULTS; ++at) share[at] =
          sums[at] + (team > 0 ? share[at] : 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  ROLLED for (uint at = LOCAL_RANK * CELL; at < RESULTS; at += GROUP_SIZE * CELL) {
    REALS(CELL) cell = 0;
    for (uint member = 0; member < TEAM; ++member) {
      UNROLLED for (uint lane = 0; lane < CELL; ++lane) LANE(cell, lane) +=
          shares[member][at + lane];
    }
    store_cell(task.plane, at / ITEM_COLUMNS, at % ITEM_COLUMNS, cell);
  }
  settle();
  END();
}
