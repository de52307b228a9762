#define DIGITS GROUP_SIZE
#define TILE (ITEMS * GROUP_SIZE)
#define DIGIT(key, pass) ((uint)((key) >> 8 * (pass)) & (DIGITS - 1))

// For each tile and digit: 0 until the tile has counted it, and then four times a count plus one
// of these. The count is the tile's own, or that of the row up to the tile's end.
#define NOTICES(pass, row) (notices + ((pass) * rows + (row)) * tiles * DIGITS)
#define OF_TILE 1
#define OF_ROW 2
