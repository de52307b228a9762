// CSR times a vector. Each thread takes the rows that begin in its share of the tiles.
KERNEL {
  BEGIN();
  const index_t first_tile = get_group_id(0) * share;
  const index_t end_row = tile_rows[min(first_tile + share, tasks)];
  for (index_t row = tile_rows[first_tile]; row < end_row; ++row) {
    const index_t end = offsets[row + 1];
    index_t entry = offsets[row];
    value_t even = ZERO, odd = ZERO;
#pragma unroll 1
    for (; entry + 1 < end; entry += 2) {
      even = add(even, product(entry));
      odd = add(odd, product(entry + 1));
    }
    if (entry < end) even = add(even, product(entry));
    store(row, add(even, odd));
    if (row % 64 == 0) settle();
  }
  END();
}
