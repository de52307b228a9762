// Forward substitution, for an EXACT shape. A zero pivot shows in the solution, which is not
// finite.
KERNEL tiny_substitute(BLOCK(source), const int batches, FLAWS, BLOCK(b), const int unit_diagonal,
                       BLOCK(x)) {
  EACH_MATRIX {
    MATRIX(a);
    truth is_flawed = 0;
    EACH(c, 0, ROWS) EACH(i, c, ROWS) {
      a[c][i] = i == c && unit_diagonal ? ONE : READ(source, i, c);
      is_flawed |= !is_finite(a[c][i]);
    }
    EACH_LOT(side, x.columns) {
      T y[ROWS];
      EACH(i, 0, ROWS) {
        y[i] = READ(b, i, side);
        EACH(k, 0, i) y[i] -= times(a[k][i], y[k]);
        y[i] = divide_T(y[i], a[i][i]);
        is_flawed |= !is_finite(y[i]);
        WRITE(x, i, side, y[i]);
      }
    }
    REPORT_IF(is_flawed, NOT_FINITE, 0, 1);
  }
}
