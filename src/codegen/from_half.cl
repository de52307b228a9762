// PoCL converts lane by lane in software, even where the processor has an instruction for it.
// The mask changes no value, but keeps the compiler from comparing the halves one by one.
#define EIGHT_FLOATS(bits) as_float8(as_int8(__builtin_ia32_vcvtph2ps256(as_short8(bits))) & ~1)
INLINE T NAME(const HALVES bits) {
#if defined(__F16C__) && LANE_COUNT == 16
  return (T)(EIGHT_FLOATS(bits.lo), EIGHT_FLOATS(bits.hi));
#elif defined(__F16C__)
  ushort8 wide = 0;
  wide.FIRST_LANES = bits;
  return EIGHT_FLOATS(wide).FIRST_LANES;
#else
  return vload_halfSUFFIX(0, (const half*)&bits);
#endif
}
