// Each group of four warps multiplies 64 rows of a stage, straight from local memory.

// Sixteen terms from `k` on, of the part that lies `offset` bytes into a tile.
INLINE ulong terms_at(const uint tile, const bool along_depth, const uint offset, const uint k) {
  const ulong first = along_depth ? matrix_at(tile, PART_BYTES * TILE_DEPTH, 16)
                                  : matrix_at(tile, 128, 128 * TILE_DEPTH);
  return first + (offset + k * (along_depth ? PART_BYTES : 128)) / 16;
}

// Starts the product of one part of A and one of B over a whole stage.
INLINE void multiply_parts(float* sums, const uint stage, const uint part_A, const uint part_B,
                           const bool adds) {
  const uint a = stage + WARP / 4 * 64 * TILE_DEPTH * PART_BYTES;
  UNROLLED for (uint k = 0; k < TILE_DEPTH; k += 16) {
    start_product(sums, terms_at(a, A_ALONG_DEPTH, part_A * A_PART_BYTES, k),
                  terms_at(stage + A_BYTES, B_ALONG_DEPTH, part_B * B_PART_BYTES, k),
                  adds || k > 0);
  }
}

#if PARTS == 1
// The units work on one stage while the warps queue the next.
INLINE cursor_t sum_task(float* sums, __local ring_t* ring, cursor_t at, const task_t task) {
  cursor_t before = at;
  ROLLED for (index_t k = task.first; k < task.last; k += TILE_DEPTH, before = at, at = next(at)) {
    wait_at(IN_RING(filled, at), at.lap);
    begin_products();
    multiply_parts(sums, IN_RING(stages, at), 0, 0, true);
    end_products();
    wait_for_earlier_products();
    if (k != task.first) arrive(IN_RING(emptied, before));
  }
  wait_for_products(sums);
  arrive(IN_RING(emptied, before));
  return at;
}
#else
INLINE void add_when_ready(float* sums, float* recent) {
  end_products();
  wait_for_products(recent);
  UNROLLED for (uint i = 0; i < SUMS; ++i) sums[i] += recent[i];
}

// The units truncate their sums, so they only ever sum one stage. While these warps add that to
// the total, the other four have the units.
INLINE cursor_t sum_task(float* sums, __local ring_t* ring, cursor_t at, const task_t task) {
  float recent[SUMS];
  UNROLLED for (uint i = 0; i < SUMS; ++i) recent[i] = 0;
  ROLLED for (index_t k = task.first; k < task.last; k += TILE_DEPTH, at = next(at)) {
    wait_at(IN_RING(filled, at), at.lap);
    begin_products();
    UNROLLED for (uint term = 0; term < CORRECTIONS; ++term) {
      multiply_parts(recent, IN_RING(stages, at), CORRECTION_A(term), CORRECTION_B(term), term > 0);
    }
    add_when_ready(sums, recent);
    begin_products();
    multiply_parts(recent, IN_RING(stages, at), 0, 0, false);
    add_when_ready(sums, recent);
    arrive(IN_RING(emptied, at));
  }
  return at;
}
#endif
