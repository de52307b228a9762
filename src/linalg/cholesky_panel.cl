// Up to WIDTH columns of the Cholesky factor. Each work-item holds one row. The first WIDTH of
// every group factor the diagonal block, so that the others can follow with rows below it. `origin`
// is the panel's first row in its matrix.
KERNEL cholesky_panel(BLOCK(panel), BLOCK(lower), const int groups, const int origin, FLAWS) {
  __local T pivot_columns[2][WIDTH] __attribute__((aligned(16)));
  __local T_real pivots[WIDTH];
  const long batch = BATCH(groups);
  const int row = RANK < WIDTH ? RANK : RANK + PART(groups) * (GROUP - WIDTH);
  const bool stores = row < panel.rows && (RANK >= WIDTH || PART(groups) == 0);

  // Registers need constant indices, so each step turns the row one place to the left, and the
  // finished elements come in from the right. They lack the roots of the pivots until the end.
  T rest[WIDTH];
  UNROLLED for (int k = 0; k < WIDTH; ++k) {
    rest[k] = row < panel.rows && k <= row && k < panel.columns ? READ(panel, row, k) : ZERO;
  }
  ROLLED for (int j = 0; j < panel.columns; ++j) {
    __local T* column = pivot_columns[j & 1];
    if (RANK < WIDTH) column[(RANK - j) & (WIDTH - 1)] = RANK < j ? ZERO : rest[0];
    if (RANK == j) pivots[j] = real_T(rest[0]);
    barrier(CLK_LOCAL_MEM_FENCE);

    const T factor = row <= j ? ZERO : rest[0] * (1 / real_T(column[0]));
    UNROLLED for (int k = 1; k < WIDTH; ++k) rest[k - 1] =
        rest[k] - times(factor, conj_T(column[k]));
    rest[WIDTH - 1] = row == j ? ONE : factor;
  }

  if (RANK < panel.columns) {
    if (stores) REPORT_UNLESS_POSITIVE(pivots[RANK], origin + RANK, origin + panel.rows);
    pivots[RANK] = sqrt(pivots[RANK]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int k = 0; k < WIDTH; ++k) {
    const int j = k - (WIDTH - panel.columns);
    if (stores && j >= 0) AT(lower, row, j) = rest[k] * pivots[j];
  }
}
