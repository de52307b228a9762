// A tile of SIDE is stored k by k. The padding spreads transposing writes over the banks.
#define SIDE_PITCH (SIDE_LINES + (SIDE_ALONG_DEPTH ? 16 / sizeof(term1) : 0))
#define SIDE_STAGED (TILE_DEPTH * SIDE_PITCH)

INLINE void put_SIDE(__local term1* tile, const uint line, const uint k, REALS(SIDE_WIDTH) values) {
#if SIDE_ALONG_DEPTH
  UNROLLED for (uint lane = 0; lane < SIDE_WIDTH; ++lane) {
    tile[(k + lane) * SIDE_PITCH + line] = LANE(values, lane);
  }
#else
  *(__local TERMS(SIDE_WIDTH)*)(tile + k * SIDE_PITCH + line) = AS_TERMS(SIDE_WIDTH, values);
#endif
}
