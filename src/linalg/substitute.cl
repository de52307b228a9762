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

// Each work-item has one row, and hands it to those below when its turn comes.
KERNEL substitute(PARAMETERS) {
  FIND_SIDES();
  __local T solved[SIZE][SIDES] __attribute__((aligned(16)));
  __local T factors[SIZE][SIZE];
  const int i = min(RANK, b.rows - 1);
  const bool has_row = RANK < b.rows;
  T x[SIDES];
  UNROLLED for (int s = 0; s < SIDES; ++s) x[s] = has_row && s < sides ? AT(b, i, left + s) : ZERO;
#pragma unroll 16
  for (int j = 0; j < SIZE; ++j) factors[j][RANK] = j < i ? READ(lower, i, j) : ZERO;
  const T inverse = divide_T(ONE, unit_diagonal ? ONE : READ(lower, i, i));

  for (int j = 0; j < b.rows; ++j) {
    if (RANK == j) {
      UNROLLED for (int s = 0; s < SIDES; ++s) solved[j][s] = times(x[s], inverse);
    }
    const T factor = factors[j][RANK];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int s = 0; s < SIDES; ++s) x[s] -= times(factor, solved[j][s]);
  }
  for (int s = 0; has_row && s < sides; ++s) AT(b, i, left + s) = solved[i][s];
}

#endif
