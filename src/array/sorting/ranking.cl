// Finds each key's place by counting the keys that go before it, sixteen keys at a time. In a short
// row that is quicker than any method that branches.
KERNEL {
  BEGIN();
  const int16 lanes = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  KEY keys[LONGEST] = {0};
  int places[LONGEST];
  const index_t first_row = get_group_id(0) * share;
  for (index_t row = first_row; row < min(first_row + share, tasks); ++row) {
    for (int i = 0; i < row_length; ++i) keys[i] = key_at(row * row_length + i);
    for (int first = 0; first < row_length; first += 16) {
      const KEYS mine = vload16(0, keys + first);
      int16 before = 0;
      for (int i = 0; i < row_length; ++i)
        before -=
            convert_int16(keys[i] < mine) | (convert_int16(keys[i] == mine) & i < first + lanes);
      vstore16(before, 0, places + first);
    }
    for (int i = 0; i < row_length; ++i) {
      if (places[i] < kept_length) put(row * kept_length + places[i], keys[i], i);
    }
  }
}
