// The largest of a work-group's candidates. Among equals the lowest row wins.
#define LARGEST_LANES (GROUP < 16 ? GROUP : 16)
#define LARGEST_SPACE (GROUP + LARGEST_LANES)

typedef struct {
  T_real size;
  int row;
} candidate;

static inline candidate make_candidate(T_real size, int row) {
  const candidate made = {size, row};
  return made;
}

static inline candidate larger(candidate a, candidate b) {
  const bool b_wins = (b.size > a.size) | ((b.size == a.size) & (b.row < a.row));
  return make_candidate(b_wins ? b.size : a.size, b_wins ? b.row : a.row);
}

// In pairs, since each comparison waits for its operands. `count` is a power of two up to 16.
INLINE candidate largest_of(__local const candidate* first, const int count, const int step) {
  candidate some[16];
  UNROLLED for (int k = 0; k < count; ++k) some[k] = first[k * step];
  UNROLLED for (int width = 8; width > 0; width /= 2) {
    UNROLLED for (int k = 0; k < 8; ++k) {
      if (k < width && width < count) some[k] = larger(some[k], some[k + width]);
    }
  }
  return some[0];
}

#if WARP > 1
static inline candidate warp_largest(const candidate own) {
  const long key = AS_BITS(own.size);
  const int high = key >> 32, low = (int)key ^ INT_MIN;
  const int best_high = warp_max(high), best_low = warp_max(high == best_high ? low : INT_MIN);
  const int row = -warp_max(high == best_high && low == best_low ? -own.row : -INT_MAX);
  return make_candidate(AS_REAL(upsample(best_high, (uint)(best_low ^ INT_MIN))), row);
}
#endif

// A barrier must separate two calls.
INLINE candidate team_largest(candidate best, __local candidate* space) {
#if WARP > 1
  best = warp_largest(best);
  if (RANK % WARP == 0) space[RANK / WARP] = best;
  SYNCHRONISE();
  best = warp_largest(space[RANK % (GROUP / WARP)]);
#elif GROUP > 1
  space[RANK] = best;
  SYNCHRONISE();
  if (RANK < LARGEST_LANES)
    space[GROUP + RANK] = largest_of(space + RANK, GROUP / LARGEST_LANES, LARGEST_LANES);
  SYNCHRONISE();
  best = largest_of(space + GROUP, LARGEST_LANES, 1);  // All see the same, so they agree on NaN.
#endif
  return best;
}
