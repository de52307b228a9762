// A work-group lists the set bits of its tile in local memory, so that neighbours store neighbours.
#define WORDS (TILE / 32 / GROUP_SIZE)

INLINE uint word_at(__global const uchar* bytes, const index_t word) {
  const uint4 parts = CONVERT_LANES(uint4, ((__global const uchar4*)bytes)[word]);
  return parts.x | parts.y << 8 | parts.z << 16 | parts.w << 24;
}

KERNEL {
  __local ushort found[TILE];
  __local scan_room room;
  BEGIN();
  const index_t tile = get_group_id(0);
  const index_t first = tile == 0 ? 0 : count_until[tile - 1];
  const int count = count_until[tile] - first;
  const int own = LOCAL_RANK * WORDS;
  // Unless it is alone, a work-item has one word.
  int next = sum_before(&room, popcount(word_at(marks, tile * (TILE / 32) + own)));
  for (int word = own; word < own + WORDS; ++word) {
    for (uint bits = word_at(marks, tile * (TILE / 32) + word); bits != 0; bits &= bits - 1)
      found[next++] = word * 32 + 31 - clz(bits & -bits);
  }
  BARRIER_IF(true);
#pragma unroll 4
  for (int i = LOCAL_RANK; i < count; i += GROUP_SIZE) store(first + i, tile * TILE + found[i]);
}
