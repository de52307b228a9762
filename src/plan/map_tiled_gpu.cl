// For operands that run across the result's rows. A work-group takes a tile, and 32 neighbours a
// patch of it that is whole 32-byte sectors in both directions. Each row counts from its first
// aligned element, so that rows of any length are written in whole vectors.
#define TILE_COLUMNS (TILE_VECTORS * WIDTH)
#define PATCH_ROWS (32 / PATCH_VECTORS)
#define PATCHES_ACROSS (TILE_VECTORS / PATCH_VECTORS)
#define ROW_START(row) (((row) * columns + ALIGNMENT - 1) & -ALIGNMENT)

KERNEL {
  BEGIN();
  const index_t vector_end = size - size % WIDTH;
  const index_t tiles_in_plane = down * across;
  for (index_t tile = get_group_id(0); tile < planes * tiles_in_plane; tile += get_num_groups(0)) {
    const index_t plane = planes == 1 ? 0 : tile / tiles_in_plane;
    const index_t band = (tile - plane * tiles_in_plane) / across;
    const index_t left = (tile - plane * tiles_in_plane - band * across) * TILE_COLUMNS;
#pragma unroll
    for (uint k = 0; k < TILE_ROWS * TILE_VECTORS / GROUP_SIZE; ++k) {
      const uint patch = (k * GROUP_SIZE + LOCAL_RANK) / 32;
      const uint rank = LOCAL_RANK % 32;
      const index_t row =
          band * TILE_ROWS + patch / PATCHES_ACROSS * PATCH_ROWS + rank / PATCH_VECTORS;
      const index_t vector = patch % PATCHES_ACROSS * PATCH_VECTORS + rank % PATCH_VECTORS;
      const index_t i = ROW_START(plane * rows + row) + left + vector * WIDTH;
      if (row < rows && i < min(ROW_START(plane * rows + row + 1), vector_end)) visit_vector(i);
    }
    settle();
  }
  if (get_global_id(0) < size % WIDTH) visit(vector_end + get_global_id(0));
  END();
}
