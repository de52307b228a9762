// A work-group for each pivot. Every element of the factors is in one of the sums, so NaN shows.
KERNEL check_pivots(BLOCK(factors), const T_real tolerance, const int weighted,
                    const int unit_diagonal, FLAWS) {
  __local T space[SUM_SPACE(2)];
  const long batch = BATCH(factors.columns);
  const int j = PART(factors.columns);
  const T pivot = unit_diagonal ? ONE : AT(factors, j, j);

  T_real noise = 0;
  int not_finite = 0;
  SHARED_LOOP(k, 0, j) {
    const T above = AT(factors, k, j);
    const T weight = weighted ? AT(factors, j, k) : ONE;
    noise += magnitude(tolerance * above) * magnitude(weight);
    not_finite += !is_finite(above) + !is_finite(weight);
  }
  T sums[2] = {from_real(noise), from_real(not_finite)};
  team_sums(sums, 2, space);
  if (RANK != 0) return;
  if (!is_finite(pivot) || real_T(sums[1]) > 0) {
    REPORT(NOT_FINITE, j, factors.columns);
  } else if (magnitude(pivot) <= real_T(sums[0])) {
    REPORT(SINGULAR, j, factors.columns);
  }
}
