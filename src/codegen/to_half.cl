INLINE HALVES NAME(const T a) {
#if defined(__F16C__) && BITS == 64
  // Rounding twice could land on the other neighbour, so what a float lacks only sets its last bit.
  const ulong lacks = (1 << 29) - 1;
  const floatSUFFIX single = TO_FLOATS(as_T((as_U(a) | ((as_U(a) & lacks) + lacks)) & ~lacks));
#elif defined(__F16C__)
  const T single = a;
#endif
#if defined(__F16C__) && LANE_COUNT == 16
  return (HALVES)(as_ushort8(__builtin_ia32_vcvtps2ph256(single.lo, 0)),
                  as_ushort8(__builtin_ia32_vcvtps2ph256(single.hi, 0)));
#elif defined(__F16C__)
  float8 wide = 0;
  wide.FIRST_LANES = single;
  return as_ushort8(__builtin_ia32_vcvtps2ph256(wide, 0)).FIRST_LANES;
#else
  HALVES bits;
  vstore_halfSUFFIX(a, 0, (half*)&bits);
  return bits;
#endif
}
