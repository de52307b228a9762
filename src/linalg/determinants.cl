// Moves the power of two out of z, into `exponent`.
static inline T fraction_of(const T z, long* exponent) {
  const T_real power = power_of_two_for(largest_part(z));
  *exponent += (AS_BITS(power) - AS_BITS((T_real)1)) >> (LIMIT(MANT_DIG) - 1);
  return z * (1 / power);
}

// The product of the pivots, negated for each swap, as a fraction and an exponent so that it cannot
// leave the range on its way. A work-item for each matrix. With logarithms, the values are the
// signs.
KERNEL determinants(BLOCK(factors), BLOCK_OF(int, pivots), const int as_logarithms,
                    __global T* values, __global T_real* logarithms) {
  const long batch = BATCH(1);
  T fraction = ONE;
  long exponent = 0;
  for (int j = 0; j < factors.rows; ++j) {
    const T pivot = fraction_of(AT(factors, j, j), &exponent);
    fraction = fraction_of(times(fraction, AT(pivots, j, 0) == j ? pivot : -pivot), &exponent);
  }
  const T_real size = sqrt(squared(fraction));
  if (as_logarithms) {
    values[batch] = size > 0 ? fraction / size : ZERO;
    logarithms[batch] = log(size) + exponent * log((T_real)2);
  } else {
    values[batch] = size > 0 ? ldexp(fraction, convert_int_sat(exponent)) : ZERO;
  }
}
