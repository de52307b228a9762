// Keeps each row's least keys in order. Once the list is full, one test clears most vectors of
// keys.
KERNEL {
  BEGIN();
  KEY keys[MOST_KEPT];
  int origins[MOST_KEPT];
  const index_t first_row = get_group_id(0) * share;
  for (index_t row = first_row; row < min(first_row + share, tasks); ++row) {
    KEY greatest = 0;
    for (index_t first = 0; first < row_length; first += 8) {
      // The last vector steps back to stay within the row.
      const index_t start = min(first, row_length - 8);
      const KEYS given = eight_keys_at(row * row_length + start);
      if (first >= kept_length && !any(given < greatest)) continue;
      KEY lanes[8];
      vstore8(given, 0, lanes);
      for (index_t i = first; i < start + 8; ++i) {
        const KEY key = lanes[i - start];
        if (key >= greatest && i >= kept_length) continue;
        const index_t last = min(i, kept_length - 1);
        index_t place = last;
        for (; place > 0 && key < keys[place - 1]; --place) {
          keys[place] = keys[place - 1];
          origins[place] = origins[place - 1];
        }
        keys[place] = key;
        origins[place] = i;
        greatest = keys[last];
      }
    }
    for (int i = 0; i < kept_length; ++i) put(row * kept_length + i, keys[i], origins[i]);
  }
}
