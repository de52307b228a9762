// The matrix units multiply 16-bit numbers. An f16 is one PART. An f32 is exactly the sum of three
// bf16 parts, once it is scaled so that even a subnormal's last bit is within their range. Six of
// the nine products of parts matter at 24 bits.
#define PART_BYTES 2
typedef ushort part_t;

#if PARTS == 1
#define PART_TYPE "f16"
#define PART_SCALE 1.0f
#else
#define PART_TYPE "bf16"
#define PART_SCALE 0x1p16f
#endif

// The products besides the leading one, from the least up, as parts of A and of B.
#define CORRECTIONS 5
#define CORRECTION_A(term) ((0x01012 >> (4 * (term))) & 3)
#define CORRECTION_B(term) ((0x10210 >> (4 * (term))) & 3)

// Takes the leading parts off two numbers, and returns them in one word.
INLINE uint take_parts(float* low, float* high) {
  uint word;
  asm("cvt.rn." PART_TYPE "x2.f32 %0, %1, %2;" : "=r"(word) : "f"(*high), "f"(*low));
  *low -= as_float(word << 16);
  *high -= as_float(word & 0xffff0000);
  return word;
}

INLINE uint4 take_eight(float* numbers) {
  return (uint4)(take_parts(numbers, numbers + 1), take_parts(numbers + 2, numbers + 3),
                 take_parts(numbers + 4, numbers + 5), take_parts(numbers + 6, numbers + 7));
}

// Writes each part of `values`, `width` adjacent numbers, to a plane of its own.
#define STORE_PARTS(space, target, plane_size, values, width)                         \
  do {                                                                                \
    float rest[8] = {0};                                                              \
    UNROLLED for (uint i = 0; i < width; ++i) rest[i] = LANE(values, i) * PART_SCALE; \
    UNROLLED for (uint part = 0; part < PARTS; ++part) {                              \
      const uint4 words = take_eight(rest);                                           \
      space ushort* const at = (target) + part * (plane_size);                        \
      if (width == 1) *at = (ushort)words.x;                                          \
      if (width == 2) *(space uint*)at = words.x;                                     \
      if (width == 4) *(space uint2*)at = words.xy;                                   \
      if (width == 8) *(space uint4*)at = words;                                      \
    }                                                                                 \
  } while (0)
