// Each work-item carries a share of the next tile of SIDE in registers. Neighbours take
// neighbouring vectors along the operand's dense axis.
#define SIDE_VECTORS (SIDE_LINES * TILE_DEPTH / SIDE_WIDTH)
#define SIDE_SHARE CEIL_DIV(SIDE_VECTORS, GROUP_SIZE)
#define SIDE_ACROSS ((SIDE_ALONG_DEPTH ? TILE_DEPTH : SIDE_LINES) / SIDE_WIDTH)

// The line and the k, within the tile, of a work-item's vector number `turn`.
INLINE uint2 spot_in_SIDE(const uint turn) {
  const uint rank = LOCAL_RANK % min(SIDE_VECTORS, GROUP_SIZE);
  const uint minor = (rank % SIDE_ACROSS + turn * GROUP_SIZE % SIDE_ACROSS) * SIDE_WIDTH;
  const uint major = rank / SIDE_ACROSS + turn * GROUP_SIZE / SIDE_ACROSS;
  return SIDE_ALONG_DEPTH ? (uint2)(major, minor) : (uint2)(minor, major);
}

// Lines past the edge repeat the last one: that needs no branch, and nobody stores their results.
INLINE void fetch_SIDE(CONTEXT_PARAMETERS, REALS(SIDE_WIDTH) * held, const index_t batch,
                       const index_t first_line, const index_t first_k, const bool may_overhang) {
  const index_t last_line = SIDE_EXTENT - (SIDE_ALONG_DEPTH ? 1 : SIDE_WIDTH);
  UNROLLED for (uint turn = 0; turn < SIDE_SHARE; ++turn) {
    const uint2 spot = spot_in_SIDE(turn);
    const index_t k = first_k + (index_t)spot.y;
    const bool exists = !may_overhang || k < depth;
    held[turn] = load_SIDE(batch, min(first_line + (index_t)spot.x, last_line), exists ? k : 0);
    if (!exists) held[turn] = 0;
  }
}

INLINE void deposit_SIDE(__local staged_t* tile, const REALS(SIDE_WIDTH) * held) {
  if (SIDE_VECTORS < GROUP_SIZE && LOCAL_RANK >= SIDE_VECTORS) return;
  UNROLLED for (uint turn = 0; turn < SIDE_SHARE; ++turn) {
    const uint2 spot = spot_in_SIDE(turn);
    put_SIDE(tile, spot.x, spot.y, held[turn]);
  }
}
