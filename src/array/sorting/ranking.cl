// Sorts short rows side by side, one in each lane. That is quicker than any method that branches.
#define IS(holds) CONVERT_LANES(PLACES, holds)
#define IN_LANES(type, numbers) (*(type*)(numbers))

// A key's place is the number of keys that go before it.
INLINE void rank_all(KEY keys[][LANES], int origins[][LANES], const int length) {
  for (int i = 0; i < length; ++i) {
    const KEYS mine = IN_LANES(KEYS, keys[i]);
    PLACES before = 0, after = 0;
    for (int j = 0; j < i; ++j) before = IS(IN_LANES(KEYS, keys[j]) <= mine) ? before + 1 : before;
    for (int j = i + 1; j < length; ++j)
      after = IS(IN_LANES(KEYS, keys[j]) < mine) ? after + 1 : after;
    const PLACES places = before + after;
    UNROLLED for (int lane = 0; lane < LANES; ++lane) origins[places[lane]][lane] = i;
  }
}

// Each key sinks into a list of the least, and those after it move on by one.
INLINE void rank_least(KEY keys[][LANES], int origins[][LANES], const int length) {
  KEYS least[FEW] = {0};
  PLACES from[FEW] = {0};
  for (int i = 0; i < length; ++i) {
    const KEYS given = IN_LANES(KEYS, keys[i]);
    UNROLLED for (int k = FEW - 1; k >= 0; --k) {
      const bool is_open = k >= i, follows = k > 0;
      const PLACES changes = IS(given < least[k]) | (is_open ? -1 : 0);
      const PLACES moves = follows ? IS(given < least[k - follows]) : 0;
      from[k] = moves ? from[k - follows] : changes ? i : from[k];
      const KEYS lesser = is_open ? given : min(given, least[k]);
      least[k] = follows ? max(lesser, least[k - follows]) : lesser;
    }
  }
  UNROLLED for (int k = 0; k < FEW; ++k) IN_LANES(PLACES, origins[k]) = from[k];
}

KERNEL {
  BEGIN();
  KEY keys[LONGEST][LANES] __attribute__((aligned(128))) = {0};
  int origins[LONGEST][LANES] __attribute__((aligned(128)));
  const index_t first_row = get_group_id(0) * share, end = min(first_row + share, tasks);
  for (index_t top = first_row; top < end; top += LANES) {
    const int height = min((index_t)LANES, end - top);
    for (int lane = 0; lane < height; ++lane) {
      SCALAR_LOOP for (int i = 0; i < row_length; ++i) keys[i][lane] =
          key_at((top + lane) * row_length + i);
    }
    KEEPS_FEW ? rank_least(keys, origins, row_length) : rank_all(keys, origins, row_length);
    for (int lane = 0; lane < height; ++lane) {
      SCALAR_LOOP for (int place = 0; place < kept_length; ++place)
          put((top + lane) * kept_length + place, keys[origins[place][lane]][lane],
              origins[place][lane]);
    }
  }
}
