// Each work-item lists a block of flags. `counts` has the number set up to and with each block.
__kernel void list_chosen(__global const uchar* flags, __global const long* counts,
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
