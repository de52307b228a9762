// Gaussian elimination with partial pivoting, with a work-group for each panel.
// `origin` is the panel's first row in its matrix.
KERNEL lu_panel(BLOCK(panel), BLOCK_OF(int, pivots), const int origin) {
  __local candidate space[LARGEST_SPACE];
  const long batch = BATCH(1);
  for (int j = 0; j < panel.columns; ++j) {
    __global T* factors = COLUMN(panel, j);
    candidate best = make_candidate(-1, j);
    SHARED_LOOP(i, j, panel.rows) {
      if (magnitude(factors[i]) > best.size) best = make_candidate(magnitude(factors[i]), i);
    }
    const int chosen = team_largest(best, space).row;
    if (RANK == 0) AT(pivots, origin + j, 0) = origin + chosen;
    SHARED_LOOP(column, 0, panel.columns) {
      const T top = AT(panel, j, column);
      AT(panel, j, column) = AT(panel, chosen, column);
      AT(panel, chosen, column) = top;
    }
    SYNCHRONISE();

    const T inverse = inverse_or_zero(factors[j]);
    SHARED_LOOP(i, j + 1, panel.rows) factors[i] = times(factors[i], inverse);
    for (int column = j + 1; column < panel.columns; ++column) {
      __global T* x = COLUMN(panel, column);
      const T top = x[j];
      SHARED_LOOP(i, j + 1, panel.rows) x[i] -= times(factors[i], top);
    }
    SYNCHRONISE();
  }
}
