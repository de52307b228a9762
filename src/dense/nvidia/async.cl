// Hopper's gates and copy engine. Addresses of type uint are in local memory.

// A gate alone does not order ordinary loads and stores against the engine's copies.
INLINE void finish_before_engine() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

// A gate opens once `arrivals` work-items and all announced bytes have come, and then starts anew.
INLINE void create_gate(const uint gate, const uint arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(gate), "r"(arrivals) : "memory");
  finish_before_engine();
}

// A whole warp counts as one arrival.
INLINE void arrive(const uint gate) {
  sync_warp();
  if (WARP_LANE == 0)
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(gate) : "memory");
}

INLINE void arrive_announcing(const uint gate, const uint bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(gate), "r"(bytes)
               : "memory");
}

// Waits for an even or an odd opening. The odd one before the first counts as past.
INLINE void wait_at(const uint gate, const uint parity) {
  uint is_open;
  do {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
        " selp.u32 %0, 1, 0, p; }"
        : "=r"(is_open)
        : "r"(gate), "r"(parity)
        : "memory");
  } while (!is_open);
}

#define SET_IN_MAP(field, operand) \
  asm volatile("tensormap.replace.tile." field ";" ::"r"(map), operand : "memory")
#define SET_WORD(name, number) SET_IN_MAP(name ".shared::cta.b1024.b32 [%0], %1", "n"(number))
#define SET_AXIS(axis, extent, box)                                                \
  SET_IN_MAP("global_dim.shared::cta.b1024.b32 [%0], " #axis ", %1", "r"(extent)); \
  SET_IN_MAP("box_dim.shared::cta.b1024.b32 [%0], " #axis ", %1", "r"(box));       \
  SET_IN_MAP("element_stride.shared::cta.b1024.b32 [%0], " #axis ", %1", "r"(1))

// Describes three axes of parts to the copy engine, in 128 bytes of zeros. The engine
// then copies boxes of `box`, whose rows have 64 or 128 bytes, and fills in zeros past the edges.
INLINE void describe_tensor(const uint map, __global const part_t* start, const uint3 extents,
                            const ulong2 strides, const uint2 box) {
  SET_IN_MAP("global_address.shared::cta.b1024.b64 [%0], %1", "l"(start));
  SET_WORD("rank", 2);
  SET_AXIS(0, extents.x, box.x);
  SET_AXIS(1, extents.y, box.y);
  SET_AXIS(2, extents.z, 1);
  SET_IN_MAP("global_stride.shared::cta.b1024.b64 [%0], 0, %1", "l"(PART_BYTES * strides.x));
  SET_IN_MAP("global_stride.shared::cta.b1024.b64 [%0], 1, %1", "l"(PART_BYTES * strides.y));
  SET_WORD("elemtype", PART_BYTES == 2 ? 1 : 4);
  SET_WORD("interleave_layout", 0);
  SET_WORD("fill_mode", 0);
  if (box.x * PART_BYTES == 128) {
    SET_WORD("swizzle_mode", 3);
  } else {
    SET_WORD("swizzle_mode", 2);
  }
}

// For a whole warp. The engine reads descriptions from global memory only.
INLINE void publish_tensor(__global uint* target, const uint map) {
  asm volatile(
      "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
      " [%0], [%1], 128;" ::"l"(target),
      "r"(map)
      : "memory");
  asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(target) : "memory");
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}

INLINE void copy_box(const uint target, __global const uint* tensor, const int x, const int y,
                     const int z, const uint gate) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.tile.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(target),
      "l"(tensor), "r"(x), "r"(y), "r"(z), "r"(gate)
      : "memory");
}
