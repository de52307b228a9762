// What the skeletons for NVIDIA's matrix units share. The driver takes inline PTX, and this
// directive at the start of a kernel unlocks Hopper's instructions and its larger local memory.
#undef TARGET
#define TARGET() asm volatile(".target sm_90a\n")
#define WARP (LOCAL_RANK / 32)
#define WARP_LANE (LOCAL_RANK % 32)
#define SHARED_ADDRESS(pointer) ((uint)(size_t)(pointer))

INLINE void sync_warp() { asm volatile("bar.warp.sync -1;" ::: "memory"); }

INLINE bool in_any_lane(const bool holds) {
  uint found;
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.any.pred p, p, -1; selp.u32 %0, 1, 0, p; }"
      : "=r"(found)
      : "r"((uint)holds));
  return found != 0;
}
