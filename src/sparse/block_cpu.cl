KERNEL {
  BEGIN();
  const index_t first = get_group_id(0) * share;
  for (index_t row = first; row < min(first + share, tasks); ++row) {
    for (index_t column = 0; column < columns; column += WIDTH) {
      store(row, column, row_product(CONTEXT, offsets[row], offsets[row + 1], 1, column));
    }
    settle();
  }
  END();
}
