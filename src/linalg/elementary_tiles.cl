// Work on each element of a block, with a work-group for each tile. Strides are arguments, so one
// program serves every shape.
#define TILES BLOCK(target), const int tile_columns
#define DOWN (GROUP < TILE_ROWS ? GROUP : TILE_ROWS)

#define FOR_EACH_COLUMN(column)                                          \
  const int tiles_down = CEIL_DIV(target.rows, TILE_ROWS);               \
  const int tiles = tiles_down * CEIL_DIV(target.columns, tile_columns); \
  const long batch = BATCH(tiles);                                       \
  const int top = PART(tiles) % tiles_down * TILE_ROWS;                  \
  const int left = PART(tiles) / tiles_down * tile_columns;              \
  const int bottom = min(top + TILE_ROWS, target.rows);                  \
  const int right = min(left + tile_columns, target.columns);            \
  for (int column = left + RANK / DOWN; column < right; column += GROUP / DOWN)
#define FOR_EACH_ROW(row) for (int row = top + RANK % DOWN; row < bottom; row += DOWN)
#define FOR_EACH_ELEMENT(row, column) FOR_EACH_COLUMN(column) FOR_EACH_ROW(row)

// A CPU gets loops of its own for contiguous numbers, which it can vectorise.
#define IS_VECTOR(name, stride) (GROUP == 1 && name.stride == 1 && !name.conjugated)

#define BLEND const T_real factor, const T_real keep, const T_real diagonal

static inline void blend(__global T* element, T value, bool is_diagonal, BLEND) {
  value *= factor;
  if (keep != 0) value += keep * *element;
  *element = is_diagonal ? value + from_real(diagonal) : value;
}

#define BLEND_IN(value) \
  blend(&AT(target, row, column), value, row == column, factor, keep, diagonal)

enum { ALL, UPPER, STRICTLY_LOWER, HERMITIAN };

KERNEL assign(TILES, BLOCK(source), BLEND, const int portion) {
  const bool is_plain =
      IS_VECTOR(target, row_stride) && !source.conjugated && portion == ALL && diagonal == 0;
  FOR_EACH_COLUMN(column) if (is_plain) {
    __global T *x = COLUMN(source, column), *y = COLUMN(target, column);
    const long stride = source.row_stride;
    if (factor == 0 && keep == 0) {
      FOR_EACH_ROW(row) y[row] = ZERO;
    } else if (keep == 0) {
      FOR_EACH_ROW(row) y[row] = factor * x[row * stride];
    } else {
      FOR_EACH_ROW(row) y[row] = factor * x[row * stride] + keep * y[row];
    }
  }
  else FOR_EACH_ROW(row) {
    T value = ZERO;
    if (portion == HERMITIAN && row <= column) {
      value = conj_T(READ(source, column, row));
      if (row == column) value = from_real(real_T(value));
    } else if (factor != 0 && portion != (row > column ? UPPER : STRICTLY_LOWER)) {
      value = READ(source, row, column);
    }
    BLEND_IN(value);
  }
}

KERNEL assign_product(TILES, BLOCK(a), BLOCK(b), BLEND) {
  FOR_EACH_COLUMN(column) if (IS_VECTOR(a, row_stride)) {
    T sums[TILE_ROWS];
    FOR_EACH_ROW(row) sums[row - top] = ZERO;
    for (int k = 0; k < a.columns; ++k) {
      const T weight = READ(b, k, column);
      FOR_EACH_ROW(row) sums[row - top] += times(COLUMN(a, k)[row], weight);
    }
    FOR_EACH_ROW(row) BLEND_IN(sums[row - top]);
  }
  else FOR_EACH_ROW(row) {
    T sum = ZERO;
    if (IS_VECTOR(a, column_stride) && IS_VECTOR(b, row_stride)) {
      __global const T *x = &AT(a, row, 0), *y = COLUMN(b, column);
      VECTORISED for (int k = 0; k < a.columns; ++k) sum += times(x[k], y[k]);
    } else {
#pragma unroll 32
      for (int k = 0; k < a.columns; ++k) sum += times(READ(a, row, k), READ(b, k, column));
    }
    BLEND_IN(sum);
  }
}

KERNEL scale_columns(TILES, BLOCK(factors)) {
  FOR_EACH_ELEMENT(row, column) {
    AT(target, row, column) = times(AT(target, row, column), AT(factors, 0, column));
  }
}

// If the target `is_transposed`, its rows are the columns to report.
KERNEL find_not_finite(TILES, const int is_transposed, FLAWS) {
  FOR_EACH_COLUMN(column) {
    int first = INT_MAX;
    FOR_EACH_ROW(row) first = min(first, is_finite(AT(target, row, column)) ? INT_MAX : row);
    if (first == INT_MAX) continue;
    REPORT(NOT_FINITE, is_transposed ? first : column,
           is_transposed ? target.rows : target.columns);
  }
}
