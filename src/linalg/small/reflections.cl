// Tallies the products of x with some columns of y, below row j. The spare row gets their row j.
INLINE void tally_tails(SPACE const T* x, MATRIX(y), TALLY, const int j, const int m,
                        const int first, const int end) {
  OWN_COLUMNS(c, first, end) {
    tally[SHARER][c] = own_product(x, y[c], j + 1, m);
    if (SHARER == 0) tally[SHARERS][c] = y[c][j];
  }
  MEET();
}

// If x is itself column c.
INLINE reflector tallied_reflector(TALLY, const int c) {
  return reflector_for(tally[SHARERS][c], real_T(total_of(tally, c)));
}

INLINE T tallied_weight(const reflector h, TALLY, const int c) {
  return weight_for(h, tally[SHARERS][c], total_of(tally, c));
}

// Applies the adjoint of the reflector that was made from x to columns that have been tallied.
INLINE void reflect(const reflector h, SPACE const T* x, MATRIX(y), TALLY, const int j, const int m,
                    const int first, const int end) {
  OWN_COLUMNS(c, first, end) {
    const T weight = tallied_weight(h, tally, c);
    subtract(y[c], times(h.scale, weight), x, j + 1, m);
    if (SHARER == 0) y[c][j] -= weight;
  }
  MEET();
}

// Householder QR of the first `count` of n columns.
INLINE void triangularise(MATRIX(a), SPACE reflector* reflectors, TALLY, const int m,
                          const int count, const int n) {
  STEPS(j, 0, count) {
    tally_tails(a[j], a, tally, j, m, j, n);
    const reflector h = tallied_reflector(tally, j);
    if (MEMBER == 0) reflectors[j] = h;
    reflect(h, a[j], a, tally, j, m, j + 1, n);
  }
}

// An element of the R that this leaves.
#define UPPER(a, i, c) (i < c ? a[c][i] : i == c ? from_real(reflectors[i].beta) : ZERO)

// Replaces the first `columns` by those of the product of `count` reflectors. Each was made from
// the column that is `lag` before its own.
INLINE void expand_reflectors(MATRIX(a), SPACE const reflector* reflectors, TALLY, const int m,
                              const int count, const int columns, const int lag) {
  OWN_COLUMNS(c, count, min(columns, m))
  OWN_ROWS(i, 0, WHOLE_RUNS(m)) a[c][i] = i == c ? ONE : ZERO;
  MEET();
  STEPS(back, 0, count) {
    const int j = count - 1 - back;
    SPACE const T* x = a[max(j - lag, 0)];
    reflector h = reflectors[j];
    const T factor = -times(h.tau, h.scale), head = ONE - times(h.tau, h.head);
    h.tau = conj_T(h.tau);
    tally_tails(x, a, tally, j, m, j + 1, min(columns, m));
    reflect(h, x, a, tally, j, m, j + 1, min(columns, m));
    SHARE(i, 0, m) a[j][i] = i < j ? ZERO : i == j ? head : times(factor, x[i]);
    MEET();
  }
}
