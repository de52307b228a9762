// A team of LANES work-items takes a row. All the teams of a work-group share each long row.
#define TEAMS (GROUP_SIZE / LANES)

KERNEL {
  BEGIN();
  __local value_t shares[GROUP_SIZE];
  const index_t team = get_local_id(0) / LANES;
  const index_t across = (columns + LANES * WIDTH - 1) / (LANES * WIDTH);
  for (index_t tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const index_t first_row = tile / across * TEAMS;
    const index_t column = (tile % across * LANES + get_local_id(0) % LANES) * WIDTH;
    const bool has_work = first_row + team < rows && column < columns;
    value_t sum = ZERO;
    if (has_work) {
      const index_t start = offsets[first_row + team], end = offsets[first_row + team + 1];
      if (end - start <= LONG_ROW) sum = row_product(CONTEXT, start, end, 1, column);
    }
#if HAS_LONG_ROWS
    for (index_t owner = 0; owner < min((index_t)TEAMS, rows - first_row); ++owner) {
      const index_t start = offsets[first_row + owner], end = offsets[first_row + owner + 1];
      if (end - start <= LONG_ROW) continue;
      shares[get_local_id(0)] =
          row_product(CONTEXT, start + team, column < columns ? end : 0, TEAMS, column);
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int k = get_local_id(0) % LANES; team == owner && k < GROUP_SIZE; k += LANES) {
        sum = add(sum, shares[k]);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
    if (has_work) store(first_row + team, column, sum);
    settle();
  }
  END();
}
