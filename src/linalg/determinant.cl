// A product as a fraction and an exponent, so that it cannot leave the range on its way.
typedef struct {
  T fraction;
  whole exponent;
} product;

// Moves the power of two out of z, into the exponent.
static inline T fraction_of(const T z, product* p) {
  const T_real power = power_of_two_for(largest_part(z));
  p->exponent += (AS_BITS(power) - AS_BITS((T_real)1)) >> (LIMIT(MANT_DIG) - 1);
  return z * (1 / power);
}

static inline void include_pivot(product* p, const T pivot, const truth is_swapped) {
  p->fraction = fraction_of(times(p->fraction, fraction_of(is_swapped ? -pivot : pivot, p)), p);
}

#if T_IS_COMPLEX
#define FOR_EACH_PART(exponent) (int2)(exponent)  // Oclgrind would not widen it.
#else
#define FOR_EACH_PART(exponent) CONVERT(int, exponent)
#endif

// If there is room for logarithms, the values are the signs.
#define DETERMINANTS BLOCK(values), BLOCK_OF(real_element, logarithms)
#define WRITE_DETERMINANT(p)                                                                 \
  {                                                                                          \
    const T_real size = T_IS_COMPLEX ? sqrt(squared(p.fraction)) : magnitude(p.fraction);    \
    T value;                                                                                 \
    if (logarithms.rows > 0) {                                                               \
      const T_real logarithm = log(size) + CONVERT(REAL, p.exponent) * log((real_element)2); \
      WRITE(logarithms, 0, 0, logarithm);                                                    \
      value = p.fraction / size;                                                             \
    } else {                                                                                 \
      value = ldexp(p.fraction, FOR_EACH_PART(p.exponent));                                  \
    }                                                                                        \
    WRITE(values, 0, 0, size > 0 ? value : ZERO);                                            \
  }
