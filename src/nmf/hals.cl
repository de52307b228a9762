// Hierarchical alternating least squares (Cichocki and Phan, 2009). The rows are independent, and
// each step along one column changes the gradient of the row's later columns.
KERNEL {
  BEGIN();
  const index_t start = get_group_id(0) * chunk;
  for (index_t row = start + LOCAL_RANK; row < min(start + chunk, rows); row += GROUP_SIZE) {
    real slope[RANK];
    OVER_COLUMNS for (int j = 0; j < RANK; ++j) slope[j] = descent[row * RANK + j];
    OVER_COLUMNS for (int j = 0; j < RANK; ++j) {
      const real curvature = gram[j * RANK + j];
      const real before = factor[row * RANK + j];
      const real after = curvature > 0 ? fmax(before + slope[j] / curvature, (real)0) : before;
      result[row * RANK + j] = after;
      OVER_COLUMNS for (int later = 0; later < RANK; ++later) {
        slope[later] -= (after - before) * gram[j * RANK + later];
      }
    }
  }
}
