// Row by row, so that no vector reaches across the end of a row, which would make its loads
// gathers. Tiles are narrow where an operand runs across the rows.
KERNEL {
  BEGIN();
  const index_t start = get_group_id(0) * share;
  for (index_t tile = start; tile < min(start + share, tasks); ++tile) {
    const index_t plane = tile / (down * across);
    const index_t top = tile / across % down * tile_rows;
    const index_t left = tile % across * tile_columns;
    const index_t right = min(left + tile_columns, columns);
    for (index_t row = top; row < min(top + tile_rows, rows); ++row) {
      index_t column = left;
#pragma unroll 1
      for (; column + WIDTH <= right; column += WIDTH) visit_vector(plane, row, column);
#pragma unroll 1
      for (; column < right; ++column) visit(plane, row, column);
      settle();
    }
  }
  END();
}
