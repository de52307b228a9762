// A warp takes 32 lines by 16 terms of SIDE at a time, of which each lane has a square of 4 by 4.
INLINE void fetch_SIDE(CONTEXT_PARAMETERS, square_t* square, const index_t batch,
                       const index_t first_line, const index_t first_k, const bool may_overhang) {
  const index_t last_line = SIDE_EXTENT - (SIDE_ALONG_DEPTH ? 1 : SIDE_WIDTH);
  UNROLLED for (int major = 0; major < 4; ++major) {
    UNROLLED for (int minor = 0; minor < 4; minor += SIDE_WIDTH) {
      const index_t line = first_line + WARP_LANE / 4 * 4 + (SIDE_ALONG_DEPTH ? major : minor);
      const index_t k = first_k + WARP_LANE % 4 * 4 + (SIDE_ALONG_DEPTH ? minor : major);
      const bool exists = !may_overhang || k < depth;
      REALS(SIDE_WIDTH) run = load_SIDE(batch, min(line, last_line), exists ? k : 0);
      UNROLLED for (int lane = 0; lane < SIDE_WIDTH; ++lane) {
        *(SIDE_ALONG_DEPTH ? &square->at[major][minor + lane] : &square->at[minor + lane][major]) =
            exists ? LANE(run, lane) : 0;
      }
    }
  }
}
