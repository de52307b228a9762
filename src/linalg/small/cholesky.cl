// `origin` is the first row of the source in its matrix, which has so many `columns`.
KERNEL small_cholesky(BLOCK(source), const int batches, FLAWS, const int origin, const int columns,
                      BLOCK(lower)) {
  MATRIX(a) ALIGNED;
  EACH_MATRIX {
    const int n = ROWS_OF(source);
    FILL(a, n, n, i >= c ? READ(source, i, c) : ZERO);
    MEET();
    STEPS(j, 0, n) {
      const T_real pivot = real_T(a[j][j]);
      if (MEMBER == 0) REPORT_UNLESS_POSITIVE(pivot, origin + j, columns);
      const T_real root = sqrt(pivot), inverse = 1 / root;
      MEET();
      SHARE(i, j, n) a[j][i] = i == j ? from_real(root) : a[j][i] * inverse;
      MEET();
      OWN_COLUMNS(c, j + 1, n) subtract(a[c], conj_T(a[j][c]), a[j], c, n);
      MEET();
    }
    STORE(lower, n, n, a[c][i]);
  }
}
