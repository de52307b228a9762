// Work on each element of a block, with a work-group for each tile. Strides are arguments, so one
// program serves every shape.
#define TILES BLOCK(target), const int tile_columns
#define DOWN (GROUP < TILE_ROWS ? GROUP : TILE_ROWS)

#define FOR_EACH_ELEMENT(row, column)                                           \
  const int tiles_down = CEIL_DIV(target.rows, TILE_ROWS);                      \
  const int tiles = tiles_down * CEIL_DIV(target.columns, tile_columns);        \
  const long batch = BATCH(tiles);                                              \
  const int top = PART(tiles) % tiles_down * TILE_ROWS;                         \
  const int left = PART(tiles) / tiles_down * tile_columns;                     \
  const int bottom = min(top + TILE_ROWS, target.rows);                         \
  const int right = min(left + tile_columns, target.columns);                   \
  for (int column = left + RANK / DOWN; column < right; column += GROUP / DOWN) \
    for (int row = top + RANK % DOWN; row < bottom; row += DOWN)

#define BLEND const T_real factor, const T_real keep, const T_real diagonal

static inline void blend(__global T* element, T value, bool is_diagonal, BLEND) {
  value *= factor;
  if (keep != 0) value += keep * *element;
  *element = is_diagonal ? value + from_real(diagonal) : value;
}

enum { ALL, UPPER, STRICTLY_LOWER, HERMITIAN };

KERNEL assign(TILES, BLOCK(source), BLEND, const int portion) {
  FOR_EACH_ELEMENT(row, column) {
    T value = ZERO;
    if (portion == HERMITIAN && row <= column) {
      value = conj_T(READ(source, column, row));
      if (row == column) value = from_real(real_T(value));
    } else if (factor != 0 && portion != (row > column ? UPPER : STRICTLY_LOWER)) {
      value = READ(source, row, column);
    }
    blend(&AT(target, row, column), value, row == column, factor, keep, diagonal);
  }
}

KERNEL assign_product(TILES, BLOCK(a), BLOCK(b), BLEND) {
  FOR_EACH_ELEMENT(row, column) {
    T sum = ZERO;
#pragma unroll 8
    for (int k = 0; k < a.columns; ++k) sum += times(READ(a, row, k), READ(b, k, column));
    blend(&AT(target, row, column), sum, row == column, factor, keep, diagonal);
  }
}

KERNEL scale_columns(TILES, BLOCK(factors)) {
  FOR_EACH_ELEMENT(row, column) {
    AT(target, row, column) = times(AT(target, row, column), AT(factors, 0, column));
  }
}

// If the target `is_transposed`, its rows are the columns to report.
KERNEL find_not_finite(TILES, const int is_transposed, FLAWS) {
  FOR_EACH_ELEMENT(row, column) {
    if (is_finite(AT(target, row, column))) continue;
    REPORT(NOT_FINITE, is_transposed ? row : column, is_transposed ? target.rows : target.columns);
  }
}
