// Swaps row j with row pivots[j] for `count` rows from `first` on, one after the other. A
// work-group takes SHARE columns. The `gap` columns from `gap_start` on are left out.
KERNEL swap_rows(BLOCK(target), BLOCK_OF(int, pivots), const int first, const int count,
                 const int gap_start, const int gap) {
  const int groups = CEIL_DIV(target.columns - gap, SHARE);
  const long batch = BATCH(groups);
  const int left = PART(groups) * SHARE;
  const int columns = min(SHARE, target.columns - gap - left);
#define ELEMENT(row, s) AT(target, row, left + (s) + (left + (s) < gap_start ? 0 : gap))

#if GROUP == 1
  for (int s = 0; s < columns; ++s) {
    for (int j = first; j < first + count; ++j) {
      const int partner = AT(pivots, j, 0);
      const T held = ELEMENT(j, s);
      ELEMENT(j, s) = ELEMENT(partner, s);
      ELEMENT(partner, s) = held;
    }
  }
#else
  // Each work-item takes one of the rows involved, and traces back where its contents come from.
  __local int partners[GROUP / 2];
  if (RANK < count) partners[RANK] = AT(pivots, first + RANK, 0);
  SYNCHRONISE();
  const int row = RANK < count ? first + RANK : partners[RANK % count];
  int source = row;
  for (int j = count - 1; j >= 0; --j) {
    source = source == first + j ? partners[j] : source == partners[j] ? first + j : source;
  }
  const bool moves = source != row && (RANK < count || (RANK < 2 * count && row >= first + count));
  T held[SHARE];
  UNROLLED for (int s = 0; s < SHARE; ++s) if (moves && s < columns) held[s] = ELEMENT(source, s);
  SYNCHRONISE();
  UNROLLED for (int s = 0; s < SHARE; ++s) if (moves && s < columns) ELEMENT(row, s) = held[s];
#endif
}
