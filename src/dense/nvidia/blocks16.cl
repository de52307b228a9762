// Blocks of 16 lines by 16 terms of 16-bit parts. A lane holds two terms from each quarter: x and z
// from the first eight lines, x and y from the first eight terms.
#define BLOCK_DEPTH 16

typedef ushort staged_t;
typedef struct {
  uint4 part[PARTS];
} block_t;

// Each lane names one row, of 16 bytes, of one quarter.
INLINE uint4 load_quarters(__local const ushort* row, const bool transposes) {
  uint x, y, z, w;
  if (transposes) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"(SHARED_ADDRESS(row))
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"(SHARED_ADDRESS(row))
                 : "memory");
  }
  return (uint4)(x, y, z, w);
}

// c + a b, for 16 rows and 8 columns.
INLINE float4 on_unit(const uint4 a, const uint2 b, const float4 c) {
  float x, y, z, w;
  asm("mma.sync.aligned.m16n8k16.row.col.f32." PART_TYPE "." PART_TYPE
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13};"
      : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "f"(c.x), "f"(c.y), "f"(c.z),
        "f"(c.w));
  return (float4)(x, y, z, w);
}

// Adds the product of `a` and eight lines of `b`. The unit truncates its sums, which would add up
// to a bias in f32, so there it only ever sums one block.
INLINE float4 multiply_add(const block_t a, const block_t b, const bool upper, const float4 sums) {
#define HALF_OF_B(p) (upper ? b.part[p].yw : b.part[p].xz)
#if PARTS == 1
  return on_unit(a.part[0], HALF_OF_B(0), sums);
#else
  float4 corrections = 0;
  UNROLLED for (uint term = 0; term < CORRECTIONS; ++term) {
    corrections = on_unit(a.part[CORRECTION_A(term)], HALF_OF_B(CORRECTION_B(term)), corrections);
  }
  return sums + (on_unit(a.part[0], HALF_OF_B(0), 0) + corrections);
#endif
}
