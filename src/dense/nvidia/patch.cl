// The units leave each lane with pairs of sums from blocks of 16 by 8. A warp passes a patch of a
// few blocks through local memory, so that its lanes can store whole, adjacent vectors.
#define WARP_TOP (WARP % (A_LINES / ITEM_ROWS) * ITEM_ROWS)
#define WARP_LEFT (WARP / (A_LINES / ITEM_ROWS) * ITEM_COLUMNS)
#define PATCH_WIDTH (ITEM_COLUMNS < 32 ? ITEM_COLUMNS : 32)
#define PATCH_PITCH (PATCH_WIDTH + 8)
#define PATCH_SIZE (16 * PATCH_PITCH)
#define PATCH_ACROSS (PATCH_WIDTH / STORE_WIDTH)
#define PATCH_TURNS (PATCH_ACROSS / 2)

INLINE uint patch_row(const uint turn) {
  return WARP_LANE / PATCH_ACROSS + turn * (32 / PATCH_ACROSS);
}
INLINE uint patch_column() { return WARP_LANE % PATCH_ACROSS * STORE_WIDTH; }

INLINE __local run_t* run_in_patch(__local real* patch, const uint turn) {
  return (__local run_t*)(patch + patch_row(turn) * PATCH_PITCH + patch_column());
}

// `sums` has four values of each block of the patch whose corner is at `top` and `left`.
INLINE void store_patch(CONTEXT_PARAMETERS, const real* sums, __local real* patch,
                        const task_t task, const index_t top, const index_t left) {
  sync_warp();
  real zero_if_finite = 0;
  UNROLLED for (uint pair = 0; pair < PATCH_WIDTH / 4; ++pair) {
    const uint row = WARP_LANE / 4 + pair % 2 * 8;
    const uint column = WARP_LANE % 4 * 2 + pair / 2 * 8;
    *(__local real2*)(patch + row * PATCH_PITCH + column) =
        (real2)(sums[2 * pair], sums[2 * pair + 1]) * PRODUCT_UNSCALE;
    zero_if_finite += (sums[2 * pair] + sums[2 * pair + 1]) * 0;
  }
  sync_warp();

  const index_t column = left + patch_column();
  const bool has_doubts = PARTS > 1 && in_any_lane(zero_if_finite != 0);
  if (!has_doubts && top + 16 <= rows && left + PATCH_WIDTH <= columns) {
#pragma unroll 8
    for (uint turn = 0; turn < PATCH_TURNS; ++turn) {
      const run_t run = *run_in_patch(patch, turn);
      store(task.plane, top + patch_row(turn), column, run);
    }
  } else {
    ROLLED for (uint turn = 0; turn < PATCH_TURNS; ++turn) {
      const index_t row = top + patch_row(turn);
      if (row >= rows || column >= columns) break;
      const run_t run = repaired(CONTEXT, *run_in_patch(patch, turn), task, row, column);
      store(task.plane, row, column, run);
    }
  }
  settle();
}

// All of a warp's ITEM_ROWS by ITEM_COLUMNS sums, whose blocks are in row-major order.
INLINE void store_patches(CONTEXT_PARAMETERS, const real* sums, __local real* patch,
                          const task_t task) {
  UNROLLED for (uint i = 0; i < ITEM_ROWS; i += 16) {
    UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j += PATCH_WIDTH) {
      store_patch(CONTEXT, sums + (i / 16 * ITEM_COLUMNS + j) / 2, patch, task,
                  task.top + WARP_TOP + i, task.left + WARP_LEFT + j);
    }
  }
}
