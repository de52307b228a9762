// A work-group makes a bit of each flag in its tile, and counts those that are set.
#define ROUNDS (TILE / 8 / GROUP_SIZE)
#define BYTE(k) ((index_t)get_group_id(0) * (TILE / 8) + (k) * GROUP_SIZE + (index_t)LOCAL_RANK)

INLINE uchar packed(const uchar8 flags) {
  const uint2 bits = as_uint2(flags != (uchar8)0) & as_uint2((uchar8)(1, 2, 4, 8, 16, 32, 64, 128));
  return (bits.x | bits.y) * 0x01010101 >> 24;
}

KERNEL {
  __local int shared[GROUP_SIZE];
  BEGIN();
  int count = 0;
  if (get_group_id(0) < size / TILE) {
#pragma unroll 4
    for (int k = 0; k < ROUNDS; ++k) {
      const uchar bits = packed(load_eight(BYTE(k) * 8));
      marks[BYTE(k)] = bits;
      count += popcount(bits);
    }
  } else {
    for (int k = 0; k < ROUNDS; ++k) {
      uchar bits = 0;
      for (int bit = 0; bit < 8 && BYTE(k) * 8 + bit < size; ++bit)
        bits |= (load(BYTE(k) * 8 + bit) != 0) << bit;
      marks[BYTE(k)] = bits;
      count += popcount(bits);
    }
  }
  count = team_reduce(count, shared, LOCAL_RANK, GROUP_SIZE, 1);
  if (LOCAL_RANK == 0) store(get_group_id(0), count);
}
