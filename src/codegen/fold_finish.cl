INLINE void NAME(__local T* shared, const int rank) {
  if (rank != 0) return;
  T all = IDENTITY;
  for (int lane = 0; lane < FOLD_LANES; lane += 4) {
    const T low = COMBINE(shared[lane], shared[lane + 1]);
    all = COMBINE(all, COMBINE(low, COMBINE(shared[lane + 2], shared[lane + 3])));
  }
  shared[0] = all;
}
