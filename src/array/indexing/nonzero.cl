// `counts` has the number of flags that are set up to and with each block.

// Each work-item lists a block.
__kernel void list_blocks(__global const uchar* flags, __global const long* counts,
                          const long blocks, __global long* places) {
  const long block = get_global_id(0);
  if (block >= blocks) return;
  const long end = counts[block];
  long next = block == 0 ? 0 : counts[block - 1];
  for (long i = block * BLOCK; next < end; ++i) {
    // A store that the next one replaces costs a CPU less than a branch that it cannot predict.
    if (!ON_GPU || flags[i]) places[next] = i;
    next += flags[i];
  }
}

// For many flags that are set, on a GPU: neighbours take neighbouring flags, so that their stores
// fill sectors. Blocks have 16 flags.
__kernel void list_densely(__global const uchar* flags, __global const long* counts,
                           const long blocks, __global long* places) {
  const uchar16 lanes = (uchar16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const uchar own = get_local_id(0) % 16;
  const uchar16 from_own_on = as_uchar16(lanes >= own);
  const long first = get_group_id(0) * get_local_size(0) * 16 + get_local_id(0);
#pragma unroll 4
  for (int round = 0; round < 16; ++round) {
    const long i = first + round * get_local_size(0), block = min(i >> 4, blocks - 1);
    const uint4 later = popcount(as_uint4(((__global const uchar16*)flags)[block] & from_own_on));
    const long place = counts[block] - (later.x + later.y + later.z + later.w);
    if (flags[block * 16 + own] && i >> 4 < blocks) places[place] = i;
  }
}
