// Sliced ELL times a vector (Monakov, Lokhmotov and Avetisyan, 2010), WIDTH rows at a time.
INLINE value_t rows_product(CONTEXT_PARAMETERS, const index_t row) {
  const index_t slice = row / HEIGHT;
  const index_t end = slice_starts[slice + 1];
  value_t sum = ZERO;
#if HAS_DIAGONALS
  // Along a diagonal, neighbouring rows need neighbouring elements, and no gather.
  if (slice_starts[slice] < end && diagonals[slice_starts[slice]] != SCATTERED) {
    ROLLED for (index_t column = slice_starts[slice]; column < end; ++column) {
      const index_t slot = column * HEIGHT;
      const value_t term = multiply(load_value(slot), load_run_of_x(row + diagonals[column]));
      sum = where(is_entry(load_distance(slot)), add(sum, term), sum);
    }
    return sum;
  }
#endif
#pragma unroll 1
  for (index_t first = slice_starts[slice]; first < end; first += UNROLL) {
    // No branches, so that all the loads are in flight at once.
#pragma unroll
    for (int k = 0; k < UNROLL; ++k) {
      const index_t slot = (k == 0 ? first : min(first + k, end - 1)) * HEIGHT + row % HEIGHT;
      const columns_t distance = first + k < end ? load_distance(slot) : (columns_t)PADDING;
      const columns_t column = distance == PADDING ? (columns_t)0 : (int)row + LANES + distance;
      sum = where(is_entry(distance), add(sum, multiply(load_value(slot), load_x(column))), sum);
    }
  }
  return sum;
}

INLINE void visit_rows(CONTEXT_PARAMETERS, const index_t row) {
  const value_t sum = rows_product(CONTEXT, row);
  if (WIDTH == 1 || row + WIDTH <= rows) {
    store_vector(row, sum);
    return;
  }
  const element_t lanes[WIDTH] = LANES_OF_SUM;
#pragma unroll 1
  for (int lane = 0; row + lane < rows; ++lane) store(row + lane, lanes[lane]);
}
