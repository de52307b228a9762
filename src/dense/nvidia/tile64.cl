// A tile of SIDE keeps the operand's orientation. With the padding, four rows cover all banks.
#define SIDE_PITCH ((SIDE_ALONG_DEPTH ? TILE_DEPTH : SIDE_LINES) + 4)
#define SIDE_STAGED ((SIDE_ALONG_DEPTH ? SIDE_LINES : TILE_DEPTH) * SIDE_PITCH)

INLINE uint place_in_SIDE(const uint line, const uint k) {
  return SIDE_ALONG_DEPTH ? line * SIDE_PITCH + k : k * SIDE_PITCH + line;
}

INLINE void put_SIDE(__local double* tile, const uint line, const uint k,
                     const REALS(SIDE_WIDTH) values) {
  *(__local REALS(SIDE_WIDTH)*)(tile + place_in_SIDE(line, k)) = values;
}

INLINE block_t block_of_SIDE(__local const double* tile, const uint line, const uint k) {
  tile += place_in_SIDE(WARP_LANE / 4, WARP_LANE % 4) + place_in_SIDE(line, k);
  return (double4)(tile[0], tile[place_in_SIDE(8, 0)], tile[place_in_SIDE(0, 4)],
                   tile[place_in_SIDE(8, 4)]);
}
