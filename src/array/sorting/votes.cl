// For NVIDIA GPUs, where a team of 32 work-items is a warp.
#define TEAM_BARRIER() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")

// A bit for each member of the team that agrees with this one on whether `flag` is zero.
static inline uint voting_alike(const uint flag) {
  uint alike;
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %1, 0;"
      "  vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
      : "=r"(alike)
      : "r"(flag));
  return alike;
}
