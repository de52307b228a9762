// Merging along the merge path (Odeh, Green, Mwassi, Shmueli and Birk, 2012). A work-item holds
// ITEMS consecutive keys; that number is odd, so that neighbours meet different banks.
#define TILE (GROUP_SIZE * ITEMS)

// A merge reads a little past the end of its runs.
#define DECLARE_TILE()                \
  __local KEY keys[TILE + ITEMS + 1]; \
  __local ushort order[WITH_ORDER ? TILE + ITEMS + 1 : 1]

// Declares `split`: how many of the first `taken` merged keys come from the left run.
#define FIND_SPLIT(Place, KEY_AT, middle, end, taken)                       \
  Place split = max(taken - (end - middle), (Place)0);                      \
  for (Place high = min(taken, middle); split < high;) {                    \
    const Place probe = split + ((high - split) >> 1);                      \
    const bool stays = KEY_AT(probe) <= KEY_AT(middle + taken - 1 - probe); \
    split = stays ? probe + 1 : split;                                      \
    high = stays ? high : probe;                                            \
  }

// Takes the keys that follow the first `taken` in the merge of two runs, which meet at `middle`,
// and tells where each was.
INLINE void merge(__local const KEY* keys, const int middle, const int end, const int taken,
                  KEY* mine, int* places) {
#define TILE_KEY(place) keys[place]
  FIND_SPLIT(int, TILE_KEY, middle, end, taken)
  int left = split;
  int right = middle + taken - split;
  KEY left_key = keys[left];
  KEY right_key = keys[right];
#pragma unroll
  for (int k = 0; k < KEPT_ITEMS; ++k) {
    const bool from_left = (right >= end) | ((left < middle) & (left_key <= right_key));
    mine[k] = from_left ? left_key : right_key;
    places[k] = from_left ? left : right;
    const KEY next = keys[places[k] + 1];
    left = from_left ? places[k] + 1 : left;
    right = from_left ? right : places[k] + 1;
    left_key = from_left ? next : left_key;
    right_key = from_left ? right_key : next;
  }
}

// Writes the first `count` of this work-item's keys into the tile, once all have read theirs.
INLINE void publish(__local KEY* keys, __local ushort* order, const int first, const int count,
                    const KEY* mine, const int* origins) {
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int k = 0; k < KEPT_ITEMS; ++k) {
    if (k < count) keys[first + k] = mine[k];
    if (WITH_ORDER && k < count) order[first + k] = origins[k];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
