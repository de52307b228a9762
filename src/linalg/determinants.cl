// Moves the power of two out of z, into `exponent`.
static inline T fraction_of(const T z, int* exponent) {
  const T_real size = largest_part(z);
  const int power = size > 0 ? ilogb(size) : 0;
  *exponent += power;
  return ldexp(z, -power);
}

// The product of the pivots, negated for each swap, as a fraction and an exponent so that it cannot
// leave the range on its way. A work-item for each matrix.
KERNEL determinants(BLOCK(factors), BLOCK_OF(int, pivots), __global T* values, __global T* signs,
                    __global T_real* logarithms) {
  const long batch = BATCH(1);
  T fraction = ONE;
  int exponent = 0;
  for (int j = 0; j < factors.rows; ++j) {
    const T pivot = fraction_of(AT(factors, j, j), &exponent);
    fraction = fraction_of(times(fraction, AT(pivots, j, 0) == j ? pivot : -pivot), &exponent);
  }
  const T_real size = sqrt(squared(fraction));
  values[batch] = size > 0 ? ldexp(fraction, exponent) : ZERO;
  signs[batch] = size > 0 ? fraction / size : ZERO;
  logarithms[batch] = log(size) + exponent * log((T_real)2);
}
