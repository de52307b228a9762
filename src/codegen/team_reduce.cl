// Eight values at a time, so that 512 work-items need three rounds.
INLINE T NAME(T mine, __local T* shared, const uint rank, const uint size, const uint stride) {
  for (uint count = size; count > 1; count = (count + 7) / 8) {
    const uint survivors = (count + 7) / 8;
    if (rank >= survivors && rank < count) shared[rank * stride] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 1; k < 8; ++k) {
      const uint other = rank + k * survivors;
      if (rank < survivors && other < count) mine = COMBINE(mine, shared[other * stride]);
    }
  }
  if (size > 1) barrier(CLK_LOCAL_MEM_FENCE);
  return mine;
}
