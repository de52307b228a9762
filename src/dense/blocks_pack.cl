// Copies `lines` by `terms` elements of SIDE to where the inner loop wants them, reading along the
// operand's dense axis.
INLINE void pack_SIDE(CONTEXT_PARAMETERS, __global term1* restrict packed, const index_t batch,
                      const index_t first_line, const index_t lines, const index_t first_k,
                      const index_t terms) {
#if SIDE_ALONG_DEPTH
#define LINE major
#define K minor
  const index_t majors = lines, minors = terms;
#else
#define LINE minor
#define K major
  const index_t majors = terms, minors = lines;
#endif
  const index_t lane_step = SIDE_ALONG_DEPTH ? SIDE_PACKED(0, 1) : SIDE_PACKED(1, 0);
  ROLLED for (index_t major = 0; major < majors; ++major) {
    index_t minor = 0;
    ROLLED for (; minor + SIDE_WIDTH <= minors; minor += SIDE_WIDTH) {
      TERMS(SIDE_WIDTH)
      values = AS_TERMS(SIDE_WIDTH, load_SIDE(batch, first_line + LINE, first_k + K));
      __global term1* const target = packed + SIDE_PACKED(LINE, K);
      if (lane_step == 1) {
        *(__global TERMS(SIDE_WIDTH)*)target = values;
      } else {
        UNROLLED for (int lane = 0; lane < SIDE_WIDTH; ++lane) {
          target[lane * lane_step] = TERM_LANE(values, lane);
        }
      }
    }
    ROLLED for (; minor < minors; ++minor) {
      packed[SIDE_PACKED(LINE, K)] = one_of_SIDE(batch, first_line + LINE, first_k + K);
    }
  }
  // Whatever lay in the surplus lines could be subnormal, and slow.
  for (index_t line = lines; line % SIDE_ITEM != 0; ++line) {
    ROLLED for (index_t k = 0; k < terms; ++k) packed[SIDE_PACKED(line, k)] = 0;
  }
#undef LINE
#undef K
}
