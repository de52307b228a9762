// Finds each key's place by counting the keys that go before it, in sixteen rows at a time. In
// short rows that is quicker than any method that branches.
#define LANES 16

KERNEL {
  BEGIN();
  KEY keys[LONGEST][LANES] __attribute__((aligned(64))) = {0};
  int places[LONGEST][LANES] __attribute__((aligned(64)));
  int origins[LONGEST];
  const index_t first_row = get_group_id(0) * share, end = min(first_row + share, tasks);
  for (index_t top = first_row; top < end; top += LANES) {
    const int height = min((index_t)LANES, end - top);
    for (int lane = 0; lane < height; ++lane) {
      SCALAR_LOOP for (int i = 0; i < row_length; ++i) keys[i][lane] =
          key_at((top + lane) * row_length + i);
    }
    for (int i = 0; i < row_length; ++i) {
      const KEYS mine = vload16(0, keys[i]);
      int16 before = 0, after = 0;
      for (int j = 0; j < i; ++j)
        before = convert_int16(vload16(0, keys[j]) <= mine) ? before + 1 : before;
      for (int j = i + 1; j < row_length; ++j)
        after = convert_int16(vload16(0, keys[j]) < mine) ? after + 1 : after;
      vstore16(before + after, 0, places[i]);
    }
    for (int lane = 0; lane < height; ++lane) {
      SCALAR_LOOP for (int i = 0; i < row_length; ++i) origins[places[i][lane]] = i;
      SCALAR_LOOP for (int place = 0; place < kept_length; ++place)
          put((top + lane) * kept_length + place, keys[origins[place]][lane], origins[place]);
    }
  }
}
