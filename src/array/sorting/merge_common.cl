// Merging along the merge path (Odeh, Green, Mwassi, Shmueli and Birk, 2012).
#define TILE (GROUP_SIZE * ITEMS)

// A gap after every 32 keeps the work-items' consecutive items out of each other's banks.
#define AT(place) ((place) + ((place) >> 5))
#define TILE_ROOM AT(TILE + ITEMS + 1)
#define DECLARE_TILE()         \
  __local KEY keys[TILE_ROOM]; \
  __local int order[WITH_ORDER ? TILE_ROOM : 1]

// Declares `split`: how many of the first `taken` merged keys come from the left run.
#define FIND_SPLIT(Place, KEY_AT, middle, end, taken)                       \
  Place split = max(taken - (end - middle), (Place)0);                      \
  for (Place high = min(taken, middle); split < high;) {                    \
    const Place probe = split + ((high - split) >> 1);                      \
    const bool stays = KEY_AT(probe) <= KEY_AT(middle + taken - 1 - probe); \
    split = stays ? probe + 1 : split;                                      \
    high = stays ? high : probe;                                            \
  }

// Writes this work-item's items into the tile.
INLINE void publish(__local KEY* keys, __local int* order, const KEY* mine, const int* origins) {
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    keys[AT(LOCAL_RANK * ITEMS + k)] = mine[k];
    if (WITH_ORDER) order[AT(LOCAL_RANK * ITEMS + k)] = origins[k];
  }
}

// Takes the items that follow the first `taken` in the merge of two runs. These begin at `first`
// in the tile, and meet and end at `middle` and `end` after that.
INLINE void merge(__local const KEY* keys, __local const int* order, const int first,
                  const int middle, const int end, const int taken, KEY* mine, int* origins) {
#define TILE_KEY(place) keys[AT(first + (place))]
  FIND_SPLIT(int, TILE_KEY, middle, end, taken)
  int left = split;
  int right = middle + taken - split;
  KEY left_key = TILE_KEY(left);
  KEY right_key = TILE_KEY(right);
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const bool from_left = (right >= end) | ((left < middle) & (left_key <= right_key));
    const int place = from_left ? left : right;
    const KEY next = TILE_KEY(place + 1);
    mine[k] = from_left ? left_key : right_key;
    if (WITH_ORDER) origins[k] = order[AT(first + place)];
    left += from_left;
    right += !from_left;
    left_key = from_left ? next : left_key;
    right_key = from_left ? right_key : next;
  }
}

#ifdef MERGE_TILE
// One tile of the merge of two runs.
typedef struct {
  index_t source, target;  // Where the pair begins.
  index_t middle, end;     // Of the pair.
  index_t from, to;        // Of the tile in the merged pair.
} merge_task;

INLINE merge_task task_of(CONTEXT_PARAMETERS, const index_t tile, const index_t target_length) {
  const index_t row = tile / tiles_in_row;
  const index_t pair = tile % tiles_in_row / tiles_in_pair;
  const index_t end = min(2 * run, row_length - pair * 2 * run);
  const index_t from = tile % tiles_in_row % tiles_in_pair * MERGE_TILE;
  const merge_task task = {row * row_length + pair * 2 * run,
                           row * target_length + pair * kept,
                           min(run, end),
                           end,
                           from,
                           min(from + MERGE_TILE, min(end, kept))};
  return task;
}
#endif
