// Hopper's products of 16-bit matrices in local memory, which run while the warps go on.

// Where the units find a matrix that the engine has laid out in boxes with rows of `row_bytes`.
INLINE ulong matrix_at(const uint address, const uint row_bytes, const uint box_bytes) {
  const uint swizzle = row_bytes == 128 ? 1 : 2;
  return upsample(8 * row_bytes / 16 | swizzle << 30, address / 16 | box_bytes / 16 << 16);
}

INLINE void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

// For four warps: starts `sums = a b` or `sums += a b` on 64 rows, ITEM_COLUMNS and 16 terms.
INLINE void start_product(float* sums, const ulong a, const ulong b, const bool adds) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %[adds], 0; wgmma.mma_async.sync.aligned." UNIT_SHAPE
               ".f32." PART_TYPE "." PART_TYPE " " SUM_REGISTERS
               ", %[a], %[b], p, 1, 1, %[turn_a], %[turn_b]; }"
               : SUM_OPERANDS(sums)
               : [a] "l"(a), [b] "l"(b), [adds] "r"((uint)adds), [turn_a] "n"(!A_ALONG_DEPTH),
                 [turn_b] "n"(!B_ALONG_DEPTH));
}

INLINE void end_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

INLINE void wait_for_earlier_products() {
  asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

INLINE void wait_for_products(float* sums) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : SUM_OPERANDS(sums)::"memory");
}
