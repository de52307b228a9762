// PoCL converts lane by lane in software, even where the processor has an instruction for it.
INLINE T NAME(const HALVES bits) {
#if defined(__F16C__) && LANE_COUNT == 16
  return (T)(__builtin_ia32_vcvtph2ps256(as_short8(bits.lo)),
             __builtin_ia32_vcvtph2ps256(as_short8(bits.hi)));
#elif defined(__F16C__)
  ushort8 wide = 0;
  wide.FIRST_LANES = bits;
  const float8 converted = __builtin_ia32_vcvtph2ps256(as_short8(wide));
  return converted.FIRST_LANES;
#else
  return vload_halfSUFFIX(0, (const half*)&bits);
#endif
}
