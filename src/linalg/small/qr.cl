// Applies the adjoint of the reflector that was made from the tail of x, below row j, to y.
INLINE void reflect(const reflector h, SPACE const T* x, SPACE T* y, const int j, const int m) {
  const T weight = weight_for(h, y[j], product_of(x, y, j + 1, m));
  subtract(y, times(h.scale, weight), x, j + 1, m);
  y[j] -= weight;
}

// Leaves R above the diagonal. Its diagonal is in the reflectors.
INLINE void triangularise(MATRIX(a), SPACE reflector* reflectors, const int m, const int n) {
  EACH(j, 0, min(m, n)) {
    const reflector h = reflector_for(a[j][j], real_T(product_of(a[j], a[j], j + 1, m)));
    if (MEMBER == 0) reflectors[j] = h;
    SHARE(c, j + 1, n) reflect(h, a[j], a[c], j, m);
    MEET();
  }
}

// Replaces the first `columns` by those of the product of `count` reflectors.
INLINE void expand_reflectors(MATRIX(a), SPACE const reflector* reflectors, const int m,
                              const int count, const int columns) {
  SHARE(c, count, min(columns, m)) EACH(i, 0, WHOLE_RUNS(m)) a[c][i] = i == c ? ONE : ZERO;
  MEET();
  EACH(back, 0, count) {
    const int j = count - 1 - back;
    reflector h = reflectors[j];
    const T factor = -times(h.tau, h.scale), head = ONE - times(h.tau, h.head);
    h.tau = conj_T(h.tau);
    SHARE(c, j + 1, min(columns, m)) reflect(h, a[j], a[c], j, m);
    MEET();
    SHARE(i, 0, m) a[j][i] = i < j ? ZERO : i == j ? head : times(factor, a[j][i]);
    MEET();
  }
}

KERNEL small_qr(BLOCK(source), const int batches, FLAWS, BLOCK(q), BLOCK(r)) {
  MATRIX(a) ALIGNED;
  SPACE reflector reflectors[ROOM];
  SPACE T_real divisors[ROOM];
  EACH_MATRIX {
    const int m = ROWS_OF(source), n = COLUMNS_OF(source), count = min(m, n);
    FILL(a, m, n, READ(source, i, c));
    find_peaks(a, divisors, m, n, batch, first_flaws);
    normalise_columns(a, divisors, m, n);
    MEET();
    triangularise(a, reflectors, m, n);
    STORE(r, min(r.rows, m), n,
          (i < c ? a[c][i] : from_real(i == c ? reflectors[i].beta : 0)) * divisors[c]);
    MEET();
    expand_reflectors(a, reflectors, m, count, q.columns);
    STORE(q, m, min(q.columns, m), a[c][i]);
  }
}
