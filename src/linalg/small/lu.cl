// Gaussian elimination with partial pivoting. Row j is swapped with row `partners[j]`.
INLINE void eliminate(MATRIX(a), SPACE int* partners, const int n) {
  EACH(j, 0, n) {
    T pivot = a[j][j];
    int chosen = j;
    EACH(i, j + 1, n) {
      const bool is_better = magnitude(a[j][i]) > magnitude(pivot);
      pivot = is_better ? a[j][i] : pivot;
      chosen = is_better ? i : chosen;
    }
    MEET();
    if (MEMBER == 0) partners[j] = chosen;
    SHARE(c, 0, n) {
      const T top = a[c][j];
      a[c][j] = a[c][chosen];
      a[c][chosen] = top;
    }
    const T inverse = inverse_or_zero(pivot);
    MEET();
    SHARE(i, j + 1, n) a[j][i] = times(a[j][i], inverse);
    MEET();
    SHARE(c, j + 1, n) subtract(a[c], a[c][j], a[j], j + 1, n);
    MEET();
  }
}

// The test of check_pivots.cl.
INLINE void check(MATRIX(a), const int n, const long batch, FLAWS) {
  SHARE(j, 0, n) {
    T_real noise = 0;
    bool all_finite = is_finite(a[j][j]);
    EACH(k, 0, j) {
      noise += magnitude(LIMIT(EPSILON) * a[j][k]) * magnitude(a[k][j]);
      all_finite &= is_finite(a[j][k]) && is_finite(a[k][j]);
    }
    if (!all_finite || magnitude(a[j][j]) <= noise)
      REPORT(all_finite ? SINGULAR : NOT_FINITE, j, n);
  }
}

// The row of the source that the swaps bring to this one.
INLINE int origin_of(int row, SPACE const int* partners, const int n) {
  EACH(back, 0, n) {
    const int j = n - 1 - back, partner = partners[j];
    row = row == j ? partner : row == partner ? j : row;
  }
  return row;
}

#define FACTOR_SOURCE()              \
  const int n = ROWS_OF(source);     \
  FILL(a, n, n, READ(source, i, c)); \
  MEET();                            \
  eliminate(a, partners, n);         \
  check(a, n, batch, first_flaws)

KERNEL small_lu(BLOCK(source), const int batches, FLAWS, BLOCK(factors), BLOCK_OF(int, pivots)) {
  MATRIX(a) ALIGNED;
  SPACE int partners[ROOM];
  EACH_MATRIX {
    FACTOR_SOURCE();
    STORE(factors, n, n, a[c][i]);
    STORE(pivots, n, 1, partners[i]);
  }
}

// `b` has up to ROOM columns. If this `inverts`, the identity stands in for it.
KERNEL small_solve(BLOCK(source), const int batches, FLAWS, BLOCK(b), const int inverts, BLOCK(x)) {
  MATRIX(a) ALIGNED;
  MATRIX(y) ALIGNED;  // Transposed, so that a step works on all sides at once.
  SPACE int partners[ROOM];
  EACH_MATRIX {
    const int sides = x.columns;
    FACTOR_SOURCE();
    SHARE(i, 0, n) {
      const int origin = origin_of(i, partners, n);
      EACH(s, 0, WHOLE_RUNS(sides)) {
        y[i][s] = s >= sides ? ZERO : inverts ? from_real(origin == s) : READ(b, origin, s);
      }
    }
    EACH(j, 0, n) {
      MEET();
      SHARE(i, j + 1, n) subtract(y[i], a[j][i], y[j], 0, sides);
    }
    for (int j = n - 1; j >= 0; --j) {
      MEET();
      SHARE(s, 0, sides) y[j][s] = divide_T(y[j][s], a[j][j]);
      MEET();
      SHARE(i, 0, j) subtract(y[i], a[j][i], y[j], 0, sides);
    }
    bool all_finite = true;
    SHARE(i, 0, n) EACH(s, 0, sides) all_finite &= is_finite(AT(x, i, s) = y[i][s]);
    if (!all_finite) REPORT(NOT_FINITE, 0, n);
  }
}
