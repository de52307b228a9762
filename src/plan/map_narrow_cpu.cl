// For rows that are shorter than a vector: the lanes run down a column.
#define BLOCK (8 * WIDTH)

KERNEL {
  BEGIN();
  index_t row = get_group_id(0) * share * BLOCK;
  const index_t end = min(row + share * BLOCK, rows);
  for (; row + WIDTH <= end; row += WIDTH) {
#pragma unroll 1
    for (index_t column = 0; column < columns; ++column) visit_vector(row, column);
    if (row % BLOCK == 0) settle();
  }
#pragma unroll 1
  for (index_t i = row * columns; i < end * columns; ++i) visit(i / columns, i % columns);
  END();
}
