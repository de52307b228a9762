// A work-group for each column. Powers of two divide without rounding. The rows of `sizes` get
// the divisors, and the lengths that are left.
KERNEL normalise_columns(BLOCK(target), BLOCK(sizes)) {
  __local T sum_space[SUM_SPACE(1)];
  __local candidate space[LARGEST_SPACE];
  const long batch = BATCH(target.columns);
  const int column = PART(target.columns);
  __global T* x = COLUMN(target, column);

  // Magnitudes have the order of their bits, and a CPU finds the largest integer faster.
  REAL_BITS peak_bits = 0;
  VECTORISED_OR("unroll 8")
  SHARED_LOOP(i, 0, target.rows) peak_bits = max(peak_bits, AS_BITS(largest_part(x[i])));
  const T_real peak = team_largest(make_candidate(AS_REAL(peak_bits), 0), space).size;

  const T_real divisor = power_of_two_for(peak), factor = 1 / divisor;
  T_real squares = 0;
  VECTORISED_OR("unroll 8")
  SHARED_LOOP(i, 0, target.rows) squares += squared(x[i] *= factor);
  squares = real_T(team_sum(from_real(squares), sum_space));
  if (RANK != 0) return;
  AT(sizes, 0, column) = from_real(divisor);
  AT(sizes, 1, column) = from_real(sqrt(squares));
}
