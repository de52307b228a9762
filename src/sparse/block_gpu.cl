// A team of LANES work-items takes every PARTS-th entry of a row. All the teams of a work-group
// share each long row.
#define TEAMS (GROUP_SIZE / LANES)
#define ROWS (TEAMS / PARTS)

// The sum of what `teams` teams have, for the first of them, which `leads`.
#define GATHER(share, leads, teams)                                        \
  shares[get_local_id(0)] = share;                                         \
  barrier(CLK_LOCAL_MEM_FENCE);                                            \
  for (int k = 0; (leads) && k < (teams); ++k) {                           \
    sum = add(sum, shares[(team / (teams) * (teams) + k) * LANES + lane]); \
  }                                                                        \
  barrier(CLK_LOCAL_MEM_FENCE)

KERNEL {
  BEGIN();
  __local value_t shares[GROUP_SIZE];
  const index_t team = get_local_id(0) / LANES, lane = get_local_id(0) % LANES;
  const index_t across = (columns + LANES * WIDTH - 1) / (LANES * WIDTH);
  for (index_t tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const index_t first_row = tile / across * ROWS, row = first_row + team / PARTS;
    const index_t column = (tile % across * LANES + lane) * WIDTH;
    const bool has_work = row < rows && column < columns;
    value_t part = ZERO;
    if (has_work && offsets[row + 1] - offsets[row] <= LONG_ROW) {
      part = row_product(CONTEXT, offsets[row] + team % PARTS, offsets[row + 1], PARTS, column);
    }
#if PARTS == 1
    value_t sum = part;
#else
    value_t sum = ZERO;
    GATHER(part, team % PARTS == 0, PARTS);
#endif
#if HAS_LONG_ROWS
    for (index_t owner = 0; owner < min((index_t)ROWS, rows - first_row); ++owner) {
      const index_t start = offsets[first_row + owner], end = offsets[first_row + owner + 1];
      if (end - start <= LONG_ROW) continue;
      GATHER(row_product(CONTEXT, start + team, column < columns ? end : 0, TEAMS, column),
             team == owner * PARTS, TEAMS);
    }
#endif
    if (has_work && team % PARTS == 0) store(row, column, sum);
    settle();
  }
  END();
}
