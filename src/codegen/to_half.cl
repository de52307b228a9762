// A double is converted directly, since rounding twice can land on the other neighbour.
INLINE HALVES NAME(const T a) {
#if defined(__F16C__) && BITS == 32 && LANE_COUNT == 16
  return (HALVES)(as_ushort8(__builtin_ia32_vcvtps2ph256(a.lo, 0)),
                  as_ushort8(__builtin_ia32_vcvtps2ph256(a.hi, 0)));
#elif defined(__F16C__) && BITS == 32
  float8 wide = 0;
  wide.FIRST_LANES = a;
  return as_ushort8(__builtin_ia32_vcvtps2ph256(wide, 0)).FIRST_LANES;
#else
  HALVES bits;
  vstore_halfSUFFIX(a, 0, (half*)&bits);
  return bits;
#endif
}
