// Reports a matrix that is not finite, though not where. The rest of the kernel must still end.
INLINE void find_divisors(MATRIX(a), TALLY, SPACE T_real* divisors, const int m, const int n,
                          const long batch, FLAWS) {
  OWN_COLUMNS(c, 0, n) {
    bits peak = 0;
    OWN_ROWS(i, 0, m) peak = max(peak, largest_part(a[c][i]));
    REPORT_IF(!isfinite(AS_REAL(peak)), NOT_FINITE, 0, 1);
    tally[SHARER][c] = from_real(AS_REAL(peak));
  }
  MEET();
  SHARE(c, 0, n) {
    bits peak = 0;
    UNROLLED for (int k = 0; k < SHARERS; ++k) peak = max(peak, largest_part(tally[k][c]));
    divisors[c] = power_of_two_for(peak);
  }
  MEET();
}

// Brings the largest part of each column between 1 and 2, and sets the `divisors` that did it.
INLINE void normalise_columns(MATRIX(a), TALLY, SPACE T_real* divisors, const int m, const int n,
                              const long batch, FLAWS) {
  find_divisors(a, tally, divisors, m, n, batch, first_flaws);
  OWN_COLUMNS(c, 0, n) {
    const T_real factor = 1 / divisors[c];
    OWN_ROWS(i, 0, m) a[c][i] *= factor;
  }
  MEET();
}

// The same for the whole matrix. Returns the divisor.
INLINE T_real normalise(MATRIX(a), TALLY, SPACE T_real* spare, const int m, const int n,
                        const long batch, FLAWS) {
  find_divisors(a, tally, spare, m, n, batch, first_flaws);
  T_real divisor = 0;
  EACH(c, 0, n) divisor = max(divisor, spare[c]);
  const T_real factor = 1 / divisor;
  OWN_COLUMNS(c, 0, n) OWN_ROWS(i, 0, m) a[c][i] *= factor;
  MEET();
  return divisor;
}
