// A work-group for each column. Powers of two divide without rounding. The rows of `sizes` get
// the divisors, and the lengths that are left.
KERNEL normalise_columns(BLOCK(target), BLOCK(sizes)) {
  __local T sum_space[SUM_SPACE(1)];
  __local candidate space[LARGEST_SPACE];
  const long batch = BATCH(target.columns);
  const int column = PART(target.columns);
  __global T* x = COLUMN(target, column);

  T_real peak = 0;
#pragma unroll 8
  SHARED_LOOP(i, 0, target.rows) peak = max(peak, max(fabs(real_T(x[i])), fabs(imaginary(x[i]))));
  peak = team_largest(make_candidate(peak, 0), space).size;

  const int most = LIMIT(MAX_EXP) - 2;
  const int exponent = peak > 0 ? clamp(ilogb(peak), -most, most) : 0;
  const T_real factor = ldexp((T_real)1, -exponent);
  T_real squares = 0;
#pragma unroll 8
  SHARED_LOOP(i, 0, target.rows) squares += squared(x[i] *= factor);
  squares = real_T(team_sum(from_real(squares), sum_space));
  if (RANK != 0) return;
  AT(sizes, 0, column) = from_real(ldexp((T_real)1, exponent));
  AT(sizes, 1, column) = from_real(sqrt(squares));
}
