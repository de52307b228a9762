// Sorts a tile, which holds one chunk of a long row or several short rows. Each round sorts pieces
// of twice the length. It keeps only their least `kept` keys, and so needs ever fewer work-items.
typedef struct {
  int source, size;   // Of the piece that the work-item helps to sort.
  int taken;          // By the work-items before it.
  int target, count;  // Of its keys.
  int length;         // Of the rows after the round.
} share;

INLINE share share_in(const uint rows, const uint length, const uint pieces, const uint span,
                      const uint kept) {
  const uint whole = pieces - 1, rest = length - whole * span, made = min(span, kept);
  const uint each = (made + ITEMS - 1) / ITEMS;
  const uint team = whole * each + (min(rest, kept) + ITEMS - 1) / ITEMS;
  const uint row = LOCAL_RANK / team, piece = LOCAL_RANK % team / each;
  share own;
  own.source = row * length + piece * span;
  own.size = piece < whole ? span : rest;
  own.taken = LOCAL_RANK % team % each * ITEMS;
  own.length = whole * made + min(rest, kept);
  own.target = row * own.length + piece * made + own.taken;
  own.count = row < rows ? min(own.size, (int)kept) - own.taken : 0;
  return own;
}

// Only neighbours are exchanged, which keeps equal keys in order.
INLINE void sort_items(KEY* mine, int* origins) {
#pragma unroll
  for (int round = 0; round < ITEMS; ++round) {
#pragma unroll
    for (int k = round % 2; k + 1 < ITEMS; k += 2) {
      const KEY low = mine[k], high = mine[k + 1];
      const int first = origins[k], second = origins[k + 1];
      mine[k] = min(low, high);
      mine[k + 1] = max(low, high);
      origins[k] = high < low ? second : first;
      origins[k + 1] = high < low ? first : second;
    }
  }
}

KERNEL {
  DECLARE_TILE();
  BEGIN();
  const int rank = LOCAL_RANK;
  const index_t first_row = (index_t)get_group_id(0) / chunks * rows_each;
  const index_t chunk = (index_t)get_group_id(0) % chunks;
  const index_t source = first_row * row_length + chunk * TILE;
  const int own_rows = min(rows_each, rows - first_row);
  const int given = min((index_t)TILE, row_length - chunk * TILE);
#pragma unroll
  for (int k = 0; k < ITEMS; ++k)
    keys[k * GROUP_SIZE + rank] = key_at(source + min(k * GROUP_SIZE + rank, own_rows * given - 1));
  barrier(CLK_LOCAL_MEM_FENCE);

  KEY mine[ITEMS];
  int origins[ITEMS];
  int runs = (given + ITEMS - 1) / ITEMS;
  share own = share_in(own_rows, given, runs, ITEMS, kept);
  if (own.count > 0) {
#pragma unroll
    for (int k = 0; k < ITEMS; ++k) {
      mine[k] = k < own.size ? keys[own.source + k] : ~(KEY)0;
      origins[k] = rank % runs * ITEMS + k;
    }
    sort_items(mine, origins);
  }
  publish(keys, order, own.target, own.count, mine, origins);

  for (int run = KEPT_ITEMS; runs > 1; run = min(2 * run, (int)kept)) {
    runs = (runs + 1) / 2;
    own = share_in(own_rows, own.length, runs, 2 * run, kept);
    if (own.count > 0) {
      merge(keys + own.source, min(run, own.size), own.size, own.taken, mine, origins);
#pragma unroll
      for (int k = 0; WITH_ORDER && k < KEPT_ITEMS; ++k)
        origins[k] = order[own.source + origins[k]];
    }
    publish(keys, order, own.target, own.count, mine, origins);
  }

  const index_t target = first_row * kept_length + chunk * kept;
#pragma unroll 2
  for (int item = rank; item < own_rows * own.length; item += GROUP_SIZE) {
    put(target + item, keys[item],
        origin_at(source + item / own.length * given + order[item], chunk * TILE + order[item]));
  }
}
