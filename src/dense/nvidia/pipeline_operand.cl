// SIDE lies in global memory as planes of parts. The engine copies a tile in one box if the
// operand runs along the depth, and otherwise in boxes whose lines span 128 bytes.
#define SIDE_BOX_LINES (SIDE_ALONG_DEPTH ? SIDE_LINES : 128 / PART_BYTES)
#define SIDE_PART_BYTES (SIDE_LINES * TILE_DEPTH * PART_BYTES)

INLINE void describe_SIDE(CONTEXT_PARAMETERS, __global uint* tensor, __local uint* draft) {
  const uint2 extents = (uint2)(depth, SIDE_EXTENT);
  const uint2 box = (uint2)(TILE_DEPTH, SIDE_BOX_LINES);
  draft[WARP_LANE] = 0;
  sync_warp();
  if (WARP_LANE == 0) {
    describe_tensor(SHARED_ADDRESS(draft), SIDE_start,
                    (uint3)(SIDE_ALONG_DEPTH ? extents : extents.yx, SIDE_matrices * PARTS),
                    (ulong2)(SIDE_pitch, SIDE_plane_size), SIDE_ALONG_DEPTH ? box : box.yx);
  }
  sync_warp();
  publish_tensor(tensor, SHARED_ADDRESS(draft));
}

INLINE void copy_SIDE(CONTEXT_PARAMETERS, const uint tile, __global const uint* tensor,
                      const index_t batch, const index_t first_line, const index_t k,
                      const uint gate) {
  UNROLLED for (uint part = 0; part < PARTS; ++part) {
    const int plane = (SIDE_matrices > 1 ? batch : 0) * PARTS + part;
    UNROLLED for (uint line = 0; line < SIDE_LINES; line += SIDE_BOX_LINES) {
      copy_box(tile + part * SIDE_PART_BYTES + PART_BYTES * TILE_DEPTH * line, tensor,
               SIDE_ALONG_DEPTH ? k : first_line + line, SIDE_ALONG_DEPTH ? first_line : k, plane,
               gate);
    }
  }
}
