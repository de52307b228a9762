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

INLINE candidate team_largest(candidate best, __local candidate* space) {
#if GROUP > 1
  space[RANK] = best;
  SYNCHRONISE();
  if (RANK < LARGEST_LANES) {
    for (int i = LARGEST_LANES; i < GROUP; i += LARGEST_LANES) best = larger(best, space[RANK + i]);
    space[GROUP + RANK] = best;
  }
  SYNCHRONISE();
  best = space[GROUP];  // From here on all see the same, so they agree even about NaN.
  for (int lane = 1; lane < LARGEST_LANES; ++lane) best = larger(best, space[GROUP + lane]);
#endif
  return best;
}
