// A tile of SIDE keeps the operand's orientation, with one plane for each part. The 16-byte pieces
// of a row are permuted, so that eight rows together touch every bank once.
#define SIDE_ROW (SIDE_ALONG_DEPTH ? TILE_DEPTH : SIDE_LINES)
#define SIDE_PLANE (SIDE_LINES * TILE_DEPTH)
#define SIDE_STAGED (PARTS * SIDE_PLANE)

INLINE uint place_in_SIDE(const uint line, const uint k) {
  const uint major = SIDE_ALONG_DEPTH ? line : k;
  const uint minor = SIDE_ALONG_DEPTH ? k : line;
  const uint twist = major % 8 * min(SIDE_ROW, 64) / 64;
  return major * SIDE_ROW + (minor ^ (twist * 8));
}

INLINE void put_SIDE(__local ushort* tile, const uint line, const uint k,
                     REALS(SIDE_WIDTH) values) {
  STORE_PARTS(__local, tile + place_in_SIDE(line, k), SIDE_PLANE, values, SIDE_WIDTH);
}

INLINE block_t block_of_SIDE(__local const ushort* tile, const uint line, const uint k) {
  const uint row = WARP_LANE % 8;
  const uint quarter = WARP_LANE / 8;
  tile += place_in_SIDE(line | quarter % 2 * 8 | (SIDE_ALONG_DEPTH ? row : 0),
                        k | quarter / 2 * 8 | (SIDE_ALONG_DEPTH ? 0 : row));
  block_t block;
  UNROLLED for (uint part = 0; part < PARTS; ++part) {
    block.part[part] = load_quarters(tile + part * SIDE_PLANE, !SIDE_ALONG_DEPTH);
  }
  return block;
}
