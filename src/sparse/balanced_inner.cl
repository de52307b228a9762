// Sums the tiles that lie wholly inside one row, so that the whole device shares such a row.
KERNEL {
  BEGIN();
  __local value_t sums[GROUP_SIZE];
  const uint rank = get_local_id(0);
  const index_t tile = inner_tiles[get_group_id(0)];
  const index_t start = tile * TILE - tile_rows[tile];
  value_t sum = ZERO;
#pragma unroll
  for (uint k = 0; k < PER_ITEM; ++k) {
    const uint i = k * GROUP_SIZE + rank;
    sum = add(sum, where(i < TILE, product(start + min(i, TILE - 1u)), ZERO));
  }
  sum = team_sum(sum, sums, rank, GROUP_SIZE, 1);
  if (rank == 0) store_tile_sum(tile, sum);
}
