// A work-group for each pivot. Every element of the factors is in one of the sums, so NaN shows.
KERNEL check_pivots(BLOCK(factors), const T_real tolerance, const int weighted,
                    const int unit_diagonal, FLAWS) {
  __local T space[SUM_SPACE(2)];
  const long batch = BATCH(factors.columns);
  const int j = PART(factors.columns);
  const T pivot = unit_diagonal ? ONE : AT(factors, j, j);

  T sums[2] = {ZERO, ZERO};  // The rounding noise in the pivot, and the elements not finite.
  SHARED_LOOP(k, 0, j) {
    const T above = AT(factors, k, j);
    const T weight = weighted ? AT(factors, j, k) : ONE;
    sums[0] += from_real(magnitude(tolerance * above) * magnitude(weight));
    sums[1] += is_finite(above) && is_finite(weight) ? ZERO : ONE;
  }
  team_sums(sums, 2, space);
  if (RANK != 0) return;
  if (!is_finite(pivot) || real_T(sums[1]) > 0) {
    REPORT(NOT_FINITE, j, factors.columns);
  } else if (magnitude(pivot) <= real_T(sums[0])) {
    REPORT(SINGULAR, j, factors.columns);
  }
}
