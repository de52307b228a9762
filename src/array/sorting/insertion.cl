// Keeps each row's least keys in order. Once the list is full, most keys cost one comparison.
KERNEL {
  BEGIN();
  const index_t first_row = get_group_id(0) * share;
  for (index_t row = first_row; row < min(first_row + share, tasks); ++row) {
    __global KEY* const keys = keys_out + row * kept_length;
    const index_t start = row * kept_length;
    KEY greatest = 0;
    for (index_t i = 0; i < row_length; ++i) {
      const KEY key = keys_in[row * row_length + i];
      if (key >= greatest && i >= kept_length) continue;
      const index_t last = min(i, kept_length - 1);
      index_t place = last;
      for (; place > 0 && key < keys[place - 1]; --place) {
        keys[place] = keys[place - 1];
        if (WITH_ORDER) order_out[start + place] = order_out[start + place - 1];
      }
      keys[place] = key;
      if (WITH_ORDER) order_out[start + place] = i;
      greatest = keys[last];
    }
  }
}
