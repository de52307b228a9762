// A packed block of A is row-major, and one of B is a sequence of strips of ITEM_COLUMNS columns.
// The padding keeps rows and strips from falling into the same sets of the cache.
#define A_ITEM ITEM_ROWS
#define B_ITEM ITEM_COLUMNS
#define A_PACKED(line, k) ((line) * (TILE_DEPTH + PADDING) + (k))
#define B_PACKED(line, k) \
  (((uint)(line) / B_ITEM * (TILE_DEPTH + PADDING) + (k)) * B_ITEM + (uint)(line) % B_ITEM)
