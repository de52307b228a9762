// For operands that run across the result's rows. A work-group takes a tile, and 32 neighbours a
// patch of it that is whole 32-byte sectors in both directions. Each row counts from its first
// aligned element, so that rows of any length are written in whole vectors.
#define TILE_COLUMNS (TILE_VECTORS * WIDTH)
#define PATCH_ROWS (32 / PATCH_VECTORS)
#define PATCHES_ACROSS (TILE_VECTORS / PATCH_VECTORS)
#define ROWS_AT_ONCE (GROUP_SIZE / TILE_VECTORS)
#define ROW_START(row) (((row) * columns + 2 * WIDTH - 1) & -(2 * WIDTH))
#define FIRST_COLUMN(row) (ROW_START(row) - (row) * columns)

KERNEL {
  BEGIN();
  const uint patch = LOCAL_RANK / 32;
  const int own_row = patch / PATCHES_ACROSS * PATCH_ROWS + LOCAL_RANK % 32 / PATCH_VECTORS;
  const int own_vector = patch % PATCHES_ACROSS * PATCH_VECTORS + LOCAL_RANK % PATCH_VECTORS;
  const index_t vector_end = size - size % WIDTH;
  const index_t tiles_in_plane = down * across;
  for (index_t tile = get_group_id(0); tile < planes * tiles_in_plane; tile += get_num_groups(0)) {
    const index_t plane = planes == 1 ? 0 : tile / tiles_in_plane;
    const index_t band = (tile - plane * tiles_in_plane) / across;
    const index_t left = (tile - plane * tiles_in_plane - band * across) * TILE_COLUMNS;
    const index_t top = plane * rows + band * TILE_ROWS + own_row;
    const index_t column = left + own_vector * WIDTH;
    if ((band + 1) * TILE_ROWS <= rows && left + TILE_COLUMNS + 2 * WIDTH <= columns) {
#pragma unroll
      for (int k = 0; k < TILE_ROWS; k += ROWS_AT_ONCE) {
        visit_in_row(plane, top + k - plane * rows, FIRST_COLUMN(top + k) + column);
      }
    } else {
#pragma unroll 1
      for (index_t row = top; row < plane * rows + min((band + 1) * TILE_ROWS, rows);
           row += ROWS_AT_ONCE) {
        const index_t i = ROW_START(row) + column;
        if (i + WIDTH <= (row + 1) * columns) {
          visit_in_row(plane, row - plane * rows, i - row * columns);
        } else if (i < min(ROW_START(row + 1), vector_end)) {
          visit_vector(i);
        }
      }
    }
    settle();
  }
  if (get_global_id(0) < size % WIDTH) visit(vector_end + get_global_id(0));
  END();
}
