// Eight values at a time, so that 512 work-items need three rounds. All take part in the last.
INLINE T NAME(T mine, __local T* shared, const uint rank, const uint size, const uint stride) {
  if (size == 1) return mine;
  uint count = size;
  for (; count > 8; count = (count + 7) / 8) {
    const uint survivors = (count + 7) / 8;
    if (rank >= survivors && rank < count) shared[rank * stride] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rank < survivors) {
      for (uint k = 1; k < 8; ++k) {
        const uint other = rank + k * survivors;
        if (other < count) mine = COMBINE(mine, shared[other * stride]);
      }
    }
  }
  if (rank < count) shared[rank * stride] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  mine = shared[0];
  for (uint k = 1; k < count; ++k) mine = COMBINE(mine, shared[k * stride]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return mine;
}
