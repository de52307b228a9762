// CSR times a vector. A work-group takes the rows that begin in one tile. It multiplies a window of
// their entries into local memory, whatever rows those belong to, and then sums row by row. Only
// the last row can outlast the window; each work-item adds one more term for what is left of it.
#define WINDOW (PER_ITEM * GROUP_SIZE)
#define TERMS (WINDOW + GROUP_SIZE)

// Terms lie in runs, each followed by its sum, which lets long rows skip and spreads the banks.
#define RUN 16
#define TERM(i) terms[(i) + (i) / RUN]
#define RUN_SUM(run) terms[(run) * (RUN + 1) + RUN]

INLINE value_t sum_terms(__local const value_t* terms, uint i, const uint end) {
  value_t sum = ZERO;
  while (i < end) {
    const bool whole_run = i % RUN == 0 && i + RUN <= end;
    sum = add(sum, terms[i + i / RUN + (whole_run ? RUN : 0)]);
    i += whole_run ? RUN : 1;
  }
  return sum;
}

KERNEL {
  BEGIN();
  __local value_t terms[(TERMS + RUN - 1) / RUN * (RUN + 1)];
  const uint rank = get_local_id(0);
  for (index_t tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {
    const index_t first_row = tile_rows[tile], end_row = tile_rows[tile + 1];
    const index_t first = offsets[first_row], end = offsets[end_row];
    // Gathers keep the caches busy, so no other load should ask for more lines than it needs.
    const index_t start = first & -(WINDOW - TILE);
    index_t window_end = min(start + WINDOW, end);
    index_t rest = window_end;
    value_t beyond = ZERO;
#ifdef load_tile_sum
    const index_t last_tile = (end + end_row) / TILE;
    if (first_row < end_row && last_tile > tile + 1) {
      window_end = (tile + 1) * TILE - end_row;
      rest = last_tile * TILE - end_row;
      for (index_t inner = tile + 1 + rank; inner < last_tile; inner += GROUP_SIZE) {
        beyond = add(beyond, load_tile_sum(inner));
      }
    }
#endif
#pragma unroll
    for (uint k = 0; k < PER_ITEM; ++k) {
      const uint i = k * GROUP_SIZE + rank;
      const index_t entry = start + i,
                    nearest = max(min(max(entry, first), window_end - 1), (index_t)0);
      TERM(i) = where(entry < window_end, product(nearest), ZERO);
    }
    for (index_t entry = rest + rank; entry < end; entry += GROUP_SIZE) {
      beyond = add(beyond, product(entry));
    }
    TERM(WINDOW + rank) = beyond;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (rank < TERMS / RUN) {
      value_t sum = ZERO;
#pragma unroll
      for (uint k = 0; k < RUN; ++k) sum = add(sum, terms[rank * (RUN + 1) + k]);
      RUN_SUM(rank) = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (index_t row = first_row + rank; row < end_row; row += GROUP_SIZE) {
      const index_t row_end = offsets[row + 1];
      store(row,
            sum_terms(terms, offsets[row] - start, row_end > window_end ? TERMS : row_end - start));
    }
    settle();
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  END();
}
