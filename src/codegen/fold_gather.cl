// The order does not depend on the work-group's size, so every kernel folds to the same bits.
INLINE void NAME(__local T* shared, __global const STORED* partials, const int count,
                 const int rank) {
#pragma unroll 1
  for (int lane = rank; lane < FOLD_LANES; lane += GROUP_SIZE) {
    T mine = IDENTITY;
#if GROUP_SIZE > 1
#pragma unroll 4
#else
#pragma unroll 1  // PoCL 7 takes minutes over the branches of unrolled loops.
#endif
    for (int i = lane; i < count; i += FOLD_LANES) mine = COMBINE(mine, LOAD_PARTIAL);
    shared[lane] = mine;
  }
}
