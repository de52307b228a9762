// For operands that run across the result's rows. Within a tile, both directions use whole cache
// lines, and neighbouring work-items cover a patch of NEAR_ROWS by NEAR_VECTORS.
#define TILE_COLUMNS (TILE_VECTORS * WIDTH)
#define PATCH (NEAR_ROWS * NEAR_VECTORS)
#define PATCHES_ACROSS (TILE_VECTORS / NEAR_VECTORS)
#define ROW_IN_TILE(item) \
  ((item) / (PATCH * PATCHES_ACROSS) * NEAR_ROWS + (item) % PATCH / NEAR_VECTORS)
#define COLUMN_IN_TILE(item) \
  (((item) / PATCH % PATCHES_ACROSS * NEAR_VECTORS + (item) % NEAR_VECTORS) * WIDTH)

KERNEL {
  BEGIN();
  const index_t down = (rows + TILE_ROWS - 1) / TILE_ROWS;
  const index_t across = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
  for (index_t tile = get_group_id(0); tile < planes * down * across; tile += get_num_groups(0)) {
    const index_t plane = tile / (down * across);
    const index_t top = tile / across % down * TILE_ROWS;
    const index_t left = tile % across * TILE_COLUMNS;
    if (GROUP_SIZE > 1 && top + TILE_ROWS <= rows && left + TILE_COLUMNS <= columns) {
#pragma unroll 4
      for (uint k = 0; k < TILE_ROWS * TILE_VECTORS / GROUP_SIZE; ++k) {
        const uint item = k * GROUP_SIZE + LOCAL_RANK;
        visit_vector(plane, top + ROW_IN_TILE(item), left + COLUMN_IN_TILE(item));
      }
    } else {
#pragma unroll 1
      for (uint item = LOCAL_RANK; item < TILE_ROWS * TILE_VECTORS; item += GROUP_SIZE) {
        const index_t row = top + ROW_IN_TILE(item);
        const index_t column = left + COLUMN_IN_TILE(item);
        if (row >= rows) break;
        if (column + WIDTH <= columns) {
          visit_vector(plane, row, column);
        } else if (GROUP_SIZE == 1) {
          for (index_t rest = column; rest < columns; ++rest) visit(plane, row, rest);
        }
      }
    }
    settle();
  }
  END();
}
