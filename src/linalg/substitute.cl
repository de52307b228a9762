// Forward substitution with a triangle of up to SIZE rows. A work-group takes SIDES columns of `b`.
#define PARAMETERS BLOCK(lower), BLOCK(b), const int unit_diagonal

#define FIND_SIDES()                             \
  const int groups = CEIL_DIV(b.columns, SIDES); \
  const long batch = BATCH(groups);              \
  const int left = PART(groups) * SIDES;         \
  const int sides = min(SIDES, b.columns - left)

#if GROUP == 1

KERNEL substitute(PARAMETERS) {
  FIND_SIDES();
  T solved[SIZE][SIDES];
  for (int i = 0; i < b.rows; ++i) {
    T x[SIDES];
    UNROLLED for (int s = 0; s < SIDES; ++s) x[s] = AT(b, i, left + min(s, sides - 1));
    for (int j = 0; j < i; ++j) {
      const T factor = READ(lower, i, j);
      UNROLLED for (int s = 0; s < SIDES; ++s) x[s] -= times(factor, solved[j][s]);
    }
    const T pivot = unit_diagonal ? ONE : READ(lower, i, i);
    UNROLLED for (int s = 0; s < SIDES; ++s) solved[i][s] = divide_T(x[s], pivot);
    for (int s = 0; s < sides; ++s) AT(b, i, left + s) = solved[i][s];
  }
}

#else

// Each work-item has some sides of one row, and hands them to those below when its turn comes.
#define SPLIT (GROUP / SIZE)
#define EACH_OWN(s, side) \
  UNROLLED for (int s = 0, side = RANK / SIZE * (SIDES / SPLIT); s < SIDES / SPLIT; ++s, ++side)

KERNEL substitute(PARAMETERS) {
  FIND_SIDES();
  __local T solved[SIZE][SIDES] __attribute__((aligned(16)));
  __local T factors[SIZE][SIZE];
  const int row = RANK % SIZE, i = min(row, b.rows - 1);
  const bool has_row = row < b.rows;
  T x[SIDES / SPLIT];
  EACH_OWN(s, side) x[s] = has_row && side < sides ? AT(b, i, left + side) : ZERO;
#pragma unroll 16
  for (int k = 0; k < SIZE / SPLIT; ++k) {
    const int j = k * SPLIT + RANK / SIZE;
    factors[j][row] = j < i ? READ(lower, i, j) : ZERO;
  }
  const T inverse = divide_T(ONE, unit_diagonal ? ONE : READ(lower, i, i));

  for (int j = 0; j < b.rows; ++j) {
    if (row == j) EACH_OWN(s, side) solved[j][side] = times(x[s], inverse);
    barrier(CLK_LOCAL_MEM_FENCE);
    const T factor = factors[j][row];
    EACH_OWN(s, side) x[s] -= times(factor, solved[j][side]);
  }
  EACH_OWN(s, side) if (has_row && side < sides) AT(b, i, left + side) = solved[i][side];
}

#endif
