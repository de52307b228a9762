// Writes one run of SIDE as planes of parts, in its own orientation. A row's last run is filled up
// with numbers that nobody reads.
INLINE void pack_SIDE(CONTEXT_PARAMETERS, const index_t item) {
  const index_t majors = SIDE_ALONG_DEPTH ? SIDE_EXTENT : depth;
  const index_t minors = SIDE_ALONG_DEPTH ? depth : SIDE_EXTENT;
  const index_t across = CEIL_DIV(minors, SIDE_RUN);
  const index_t matrix = item / across / majors;
  const index_t major = item / across % majors;
  const index_t minor = item % across * SIDE_RUN;
  if (matrix >= SIDE_matrices) return;
  REALS(SIDE_RUN) run;
  UNROLLED for (int first = 0; first < SIDE_RUN; first += SIDE_WIDTH) {
    const index_t at = min(minor + first, minors - SIDE_WIDTH);
    const index_t line = SIDE_ALONG_DEPTH ? major : at, k = SIDE_ALONG_DEPTH ? at : major;
    REALS(SIDE_WIDTH) loaded = load_SIDE(matrix, line, k);
    UNROLLED for (int i = 0; i < SIDE_WIDTH; ++i) LANE(run, first + i) = LANE(loaded, i);
  }
  const long plane_size = (long)majors * SIDE_pitch;
  STORE_PARTS(__global,
              SIDE_packed + matrix * PARTS * plane_size + (long)major * SIDE_pitch + minor,
              plane_size, run, SIDE_RUN);
}
