// Gaussian elimination with partial pivoting. Row j is swapped with row `partners[j]`.
INLINE void eliminate(MATRIX(a), SPACE whole* partners, SPACE T* pivot_row, const int n) {
  STEPS(j, 0, n) {
    const T top = a[j][j];
    T pivot = top;
    whole chosen = j;
#if WARP > 1 && !EXACT
    candidate best = make_candidate(magnitude(top), j);
    for (int i = j + 1 + RANK % WARP; i < n; i += WARP)
      best = larger(best, make_candidate(magnitude(a[j][i]), i));
    chosen = warp_largest(best).row;
    pivot = a[j][chosen];
#else
    EACH(i, j + 1, n) {
      const truth is_better = magnitude(a[j][i]) > magnitude(pivot);
      pivot = is_better ? a[j][i] : pivot;
      chosen = is_better ? (whole)i : chosen;
    }
#endif
    const T inverse = inverse_or_zero(pivot);
    MEET();
    SHARE(k, 0, n) {
      if (k == j) {
        partners[j] = chosen;
        a[j][j] = pivot;
        continue;
      }
      const T upper = a[k][j];
      T lower = upper;
      EACH_CANDIDATE(i, chosen, j + 1, n) {
        lower = chosen == i ? a[k][i] : lower;
        a[k][i] = chosen == i ? upper : a[k][i];
      }
      a[k][j] = pivot_row[k] = lower;
      if (k > j) a[j][k] = times(chosen == k ? top : a[j][k], inverse);
    }
    MEET();
    OWN_COLUMNS(c, j + 1, n) subtract(a[c], pivot_row[c], a[j], j + 1, n);
    MEET();
  }
}

// The test of check_pivots.cl.
INLINE void check(MATRIX(a), const int n, const long batch, FLAWS) {
  SHARE(j, 0, n) {
    T_real noise = 0;
    truth all_finite = is_finite(a[j][j]);
    EACH(k, 0, j) {
      noise += magnitude(LIMIT(EPSILON) * a[j][k]) * magnitude(a[k][j]);
      all_finite &= is_finite(a[j][k]) & is_finite(a[k][j]);
    }
    REPORT_IF(!all_finite, NOT_FINITE, j, n);
    REPORT_IF(all_finite && magnitude(a[j][j]) <= noise, SINGULAR, j, n);
  }
}

// The row of the source that the swaps bring to this one.
INLINE whole origin_of(whole row, SPACE const whole* partners, const int n) {
  EACH(back, 0, n) {
    const whole j = n - 1 - back, partner = partners[n - 1 - back];
    row = row == j ? partner : row == partner ? j : row;
  }
  return row;
}

#define WORKSPACE()           \
  MATRIX(a) ALIGNED;          \
  SPACE whole partners[ROOM]; \
  SPACE T spare[ROOM]

#define FACTOR_SOURCE()              \
  const int n = ROWS_OF(source);     \
  FILL(a, n, n, READ(source, i, c)); \
  MEET();                            \
  eliminate(a, partners, spare, n);  \
  check(a, n, batch, first_flaws)

KERNEL small_lu(BLOCK(source), const int batches, FLAWS, BLOCK(factors), BLOCK_OF(int, pivots)) {
  WORKSPACE();
  EACH_MATRIX {
    FACTOR_SOURCE();
    STORE(factors, n, n, a[c][i]);
    STORE(pivots, n, 1, partners[i]);
  }
}

KERNEL small_determinants(BLOCK(source), const int batches, FLAWS, DETERMINANTS) {
  WORKSPACE();
  EACH_MATRIX {
    FACTOR_SOURCE();
    product p = {ONE, (whole)0};
    EACH(j, 0, n) include_pivot(&p, a[j][j], partners[j] != j);
    if (MEMBER == 0) WRITE_DETERMINANT(p);
  }
}

// If this `inverts`, the identity stands in for `b`.
KERNEL small_solve(BLOCK(source), const int batches, FLAWS, BLOCK(b), const int inverts, BLOCK(x)) {
  WORKSPACE();
  MATRIX(y) ALIGNED;  // Transposed, so that a step works on all sides at once.
  SPACE whole origins[ROOM];
  EACH_MATRIX {
    FACTOR_SOURCE();
    SHARE(i, 0, n) origins[i] = origin_of(i, partners, n), spare[i] = divide_T(ONE, a[i][i]);
    truth is_flawed = 0;
    EACH_LOT(left, x.columns) {
      const int sides = SIDES_FROM(left, x.columns);
      MEET();
      FILL(y, sides, n,
           !inverts                 ? READ(b, origins[c], left + i)
           : origins[c] == left + i ? ONE
                                    : ZERO);
      STEPS(j, 0, n) {
        MEET();
        OWN_COLUMNS(i, j + 1, n) subtract(y[i], a[j][i], y[j], 0, sides);
      }
      STEPS(back, 0, n) {
        const int j = n - 1 - back;
        SHARE(s, 0, sides) y[j][s] = times(y[j][s], spare[j]);
        MEET();
        OWN_COLUMNS(i, 0, j) subtract(y[i], a[j][i], y[j], 0, sides);
        MEET();
      }
      OWN_COLUMNS(i, 0, n) OWN_ROWS(s, 0, sides) {
        WRITE(x, i, left + s, y[i][s]);
        is_flawed |= !is_finite(y[i][s]);
      }
    }
    REPORT_IF(is_flawed, NOT_FINITE, 0, 1);
  }
}
