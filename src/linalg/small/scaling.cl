// Reports and clears what is not finite, and sets the `peaks` of the columns.
INLINE void find_peaks(MATRIX(a), SPACE T_real* peaks, const int m, const int n, const long batch,
                       FLAWS) {
  SHARE(c, 0, n) {
    T_real peak = 0;
    bool all_finite = true;
    EACH(i, 0, m) {
      all_finite &= is_finite(a[c][i]);
      peak = max(peak, largest_part(a[c][i]));
    }
    peaks[c] = all_finite ? peak : 0;
    if (!all_finite) {
      REPORT(NOT_FINITE, c, n);
      EACH(i, 0, m) a[c][i] = ZERO;
    }
  }
}

// Brings the largest part of each column between 1 and 2, and replaces its peak by the divisor.
INLINE void normalise_columns(MATRIX(a), SPACE T_real* peaks, const int m, const int n) {
  SHARE(c, 0, n) {
    peaks[c] = power_of_two_for(peaks[c]);
    const T_real factor = 1 / peaks[c];
    EACH(i, 0, m) a[c][i] *= factor;
  }
}

// The same for the whole matrix. Returns the divisor.
INLINE T_real normalise(MATRIX(a), SPACE const T_real* peaks, const int m, const int n) {
  MEET();
  T_real peak = 0;
  EACH(c, 0, n) peak = max(peak, peaks[c]);
  const T_real divisor = power_of_two_for(peak), factor = 1 / divisor;
  SHARE(c, 0, n) EACH(i, 0, m) a[c][i] *= factor;
  MEET();
  return divisor;
}
