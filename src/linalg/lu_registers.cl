// Up to STEPS steps of Gaussian elimination, with a work-group for each column of the panel.
// `origin` is the panel's first row in its matrix.
KERNEL lu_steps(LEADS, BLOCK_OF(int, pivots), const int origin) {
  __local candidate space[LARGEST_SPACE];
  __local T pivot_row[STEPS + 1], top_row[STEPS + 1];
  const long batch = BATCH(panel.columns);
  const int column = PART(panel.columns);
  share_t share;
  LOAD_SHARE(share, column);

  ROLLED for (int j = first; j < min(first + STEPS, panel.columns); ++j) {
    candidate best = make_candidate(-1, j);
    FOR_EACH_ROW(r, row) {
      const T_real size = magnitude(share[r][0]);
      if (size > best.size && (r > 0 || row >= j)) best = make_candidate(size, row);
    }
    // The zeros past the last row win only against a column of NaN.
    const int chosen = min(team_largest(best, space).row, panel.rows - 1);

    if (RANK == chosen % GROUP) {
      FOR_EACH_ROW(r, row) if (row == chosen) FOR_EACH_PLACE(k) pivot_row[k] = share[r][k];
    }
    if (RANK == j) FOR_EACH_PLACE(k) top_row[k] = share[0][k];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (RANK == chosen % GROUP) {
      FOR_EACH_ROW(r, row) if (row == chosen) FOR_EACH_PLACE(k) share[r][k] = top_row[k];
    }
    if (RANK == j) share[0][OWN] = pivot_row[OWN];
    if (RANK == j && column == j) AT(pivots, origin + j, 0) = origin + chosen;

    const T inverse = inverse_or_zero(pivot_row[0]);
    FOR_EACH_ROW(r, row) {
      const T factor = times(share[r][0], inverse);
      UNROLLED for (int k = 1; k < OWN; ++k) share[r][k - 1] =
          share[r][k] - times(factor, pivot_row[k]);
      if (column >= j && (r > 0 || row > j)) {
        share[r][OWN] = column == j ? factor : share[r][OWN] - times(factor, pivot_row[OWN]);
      }
    }
  }
  STORE_SHARE(share, column);
}
