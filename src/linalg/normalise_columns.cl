// A work-group for each column.
KERNEL normalise_columns(BLOCK(target), BLOCK(divisors)) {
  __local candidate space[LARGEST_SPACE];
  const long batch = BATCH(target.columns);
  const int column = PART(target.columns);
  __global T* x = COLUMN(target, column);

  bits peak = 0;
  VECTORISED_OR("unroll 8")
  SHARED_LOOP(i, 0, target.rows) peak = max(peak, largest_part(x[i]));
  const T_real divisor =
      power_of_two_for(AS_BITS(team_largest(make_candidate(AS_REAL(peak), 0), space).size));

  const T_real factor = 1 / divisor;
  VECTORISED_OR("unroll 8")
  SHARED_LOOP(i, 0, target.rows) x[i] *= factor;
  if (RANK == 0) AT(divisors, 0, column) = from_real(divisor);
}
