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

// A work-item has a row. In each step, a few of them hand theirs to one work-item for each side,
// and then those below subtract what it has found.
#define STEP 8
#define EACH_SIDE(s) UNROLLED for (int s = 0; s < SIDES; ++s)
#define EACH_OF_STEP(k) UNROLLED for (int k = 0; k < STEP; ++k)
#define FETCH(factors, top) \
  EACH_OF_STEP(k) factors[k] = has_row && (top) + k < RANK ? READ(lower, RANK, (top) + k) : ZERO

KERNEL substitute(PARAMETERS) {
  FIND_SIDES();
  __local T corner[STEP][STEP] __attribute__((aligned(16)));  // With the pivots inverted.
  __local T given[STEP][SIDES] __attribute__((aligned(16)));
  __local T solved[STEP][SIDES] __attribute__((aligned(16)));
  const bool has_row = RANK < b.rows;
  T x[SIDES], next[STEP];
  EACH_SIDE(s) x[s] = has_row && s < sides ? AT(b, RANK, left + s) : ZERO;
  FETCH(next, 0);
  const T inverse = divide_T(ONE, unit_diagonal || !has_row ? ONE : READ(lower, RANK, RANK));

  ROLLED for (int top = 0; top < b.rows; top += STEP) {
    T factors[STEP];
    EACH_OF_STEP(k) factors[k] = next[k];
    FETCH(next, top + STEP);
    const int place = RANK - top;
    if (place >= 0 && place < STEP) {
      EACH_OF_STEP(k) corner[place][k] = k == place ? inverse : factors[k];
      EACH_SIDE(s) given[place][s] = x[s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (RANK < SIDES) {
      T y[STEP];
      EACH_OF_STEP(i) {
        y[i] = given[i][RANK];
        EACH_OF_STEP(k) if (k < i) y[i] -= times(corner[i][k], y[k]);
        solved[i][RANK] = y[i] = times(y[i], corner[i][i]);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (place >= STEP && has_row)
      EACH_OF_STEP(k) EACH_SIDE(s) x[s] -= times(factors[k], solved[k][s]);
    if (place >= 0 && place < STEP) EACH_SIDE(s) x[s] = solved[place][s];
  }
  EACH_SIDE(s) if (has_row && s < sides) AT(b, RANK, left + s) = x[s];
}

#endif
