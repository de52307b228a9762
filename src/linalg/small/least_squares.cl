// With the first n columns of R, which has the inverses of its diagonal there.
INLINE void substitute(MATRIX(r), SPACE T* y, const int n) {
  EACH(back, 0, n) {
    const int j = n - 1 - back;
    const T known = y[j] = times(y[j], r[j][j]);
    EACH(i, 0, j) y[i] -= times(r[j][i], known);
  }
}

// Inverts the diagonal of R, and returns the square of an upper bound of its condition number: the
// product of two Frobenius norms.
INLINE T_real squared_condition(MATRIX(r), SPACE const reflector* reflectors, MATRIX(inverse),
                                TALLY, const int n) {
  SHARE(c, 0, n) r[c][c] = from_real(1 / reflectors[c].beta);
  MEET();
  SHARE(c, 0, n) {
    EACH(i, 0, c + 1) inverse[c][i] = i == c ? ONE : ZERO;
    substitute(r, inverse[c], c + 1);
    T_real size = 0, inverse_size = 0;
    EACH(i, 0, c + 1) size += squared(UPPER(r, i, c)), inverse_size += squared(inverse[c][i]);
    tally[0][c] = from_real(size);
    tally[1][c] = from_real(inverse_size);
  }
  MEET();
  T_real size = 0, inverse_size = 0;
  EACH(c, 0, n) size += real_T(tally[0][c]), inverse_size += real_T(tally[1][c]);
  return size * inverse_size;
}

// For a matrix that is not wide. It reports one whose rank may not be full. If this `inverts`, the
// identity stands in for `b`.
KERNEL small_lstsq(BLOCK(source), const int batches, FLAWS, BLOCK(b), const int inverts,
                   const real_element rtol, BLOCK(x)) {
  MATRIX(a) ALIGNED;
  MATRIX(y) ALIGNED;
  TALLY;
  SPACE reflector reflectors[ROOM];
  SPACE T_real spare[ROOM];
  EACH_MATRIX {
    const int m = ROWS_OF(source), n = COLUMNS_OF(source);
    FILL(a, m, n, READ(source, i, c));
    const T_real factor = 1 / normalise(a, tally, spare, m, n, batch, first_flaws);
    triangularise(a, reflectors, tally, m, n, n);
    truth is_flawed = !(squared_condition(a, reflectors, y, tally, n) * (rtol * rtol) < 1);
    EACH_LOT(left, x.columns) {
      const int sides = SIDES_FROM(left, x.columns);
      FILL(y, m, sides, inverts ? from_real(i == left + c ? 1 : 0) : READ(b, i, left + c));
      MEET();
      STEPS(j, 0, n) {
        tally_tails(a[j], y, tally, j, m, 0, sides);
        reflect(reflectors[j], a[j], y, tally, j, m, 0, sides);
      }
      SHARE(c, 0, sides) {
        substitute(a, y[c], n);
        EACH(i, 0, n) WRITE(x, i, left + c, y[c][i] * factor);
        EACH(i, 0, m) is_flawed |= !is_finite(i < n ? y[c][i] * factor : y[c][i]);
      }
      MEET();
    }
    REPORT_IF(is_flawed, SINGULAR, 0, 1);
  }
}
