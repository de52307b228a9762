// For NVIDIA GPUs, whose 32 work-items of a warp can compare numbers without a barrier.
static inline int warp_max(const int own) {
  int largest;
  asm volatile("redux.sync.max.s32 %0, %1, 0xffffffff;" : "=r"(largest) : "r"(own));
  return largest;
}
