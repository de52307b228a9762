// The skeleton for thin f32 products, which must keep up with memory. Operands go from there
// straight to the matrix units, so no warp ever waits for another. Each sums 32 by 32 results over
// its share of the terms, and the shares meet in local memory at the end.
#define WARPS_DOWN (A_LINES / 32)
#define WARPS_ACROSS (B_LINES / 32)
#define SHARES (TILE_DEPTH / 16)
#define WARP_TOP (WARP / SHARES % WARPS_DOWN * 32)
#define WARP_LEFT (WARP / SHARES / WARPS_DOWN * 32)
#define PITCH (B_LINES + 4)
#define SHARE_SIZE (A_LINES * PITCH)

INLINE void sum_share(CONTEXT_PARAMETERS, float4 sums[2][4], const task_t task) {
  const index_t first = task.first + WARP % SHARES * 16;
  if (first >= task.last) return;
  // From the back, so that the loop never meets an incomplete block.
  index_t k = first + (task.last - 1 - first) / TILE_DEPTH * TILE_DEPTH;
  square_t a, b;
  fetch_A(CONTEXT, &a, task.batch, task.top + WARP_TOP, k, true);
  fetch_B(CONTEXT, &b, task.batch, task.left + WARP_LEFT, k, true);
  ROLLED for (; k >= first; k -= TILE_DEPTH) {
    const block_t left[2] = {take_block(&a, 0), take_block(&a, 2)};
    const block_t right[2] = {take_block(&b, 0), take_block(&b, 2)};
    if (k > first) {
      fetch_A(CONTEXT, &a, task.batch, task.top + WARP_TOP, k - TILE_DEPTH, false);
      fetch_B(CONTEXT, &b, task.batch, task.left + WARP_LEFT, k - TILE_DEPTH, false);
    }
    UNROLLED for (uint i = 0; i < 2; ++i) {
      UNROLLED for (uint j = 0; j < 4; ++j) {
        sums[i][j] = multiply_add(left[i], right[j / 2], j % 2, sums[i][j]);
      }
    }
  }
}

// A lane has four adjacent rows by eight adjacent columns.
INLINE void put_share(__local float* shares, float4 sums[2][4]) {
  shares += WARP % SHARES * SHARE_SIZE + (WARP_TOP + WARP_LANE / 4 * 4) * PITCH + WARP_LEFT +
            WARP_LANE % 4 * 8;
  UNROLLED for (uint i = 0; i < 2; ++i) {
    UNROLLED for (uint corner = 0; corner < 4; ++corner) {
      *(__local float4*)(shares + (2 * i + corner / 2) * PITCH + corner % 2 * 4) =
          (float4)(LANE(sums[i][0], corner), LANE(sums[i][1], corner), LANE(sums[i][2], corner),
                   LANE(sums[i][3], corner));
    }
  }
}

KERNEL {
  TARGET();
  BEGIN();
  __local float shares[SHARES * SHARE_SIZE] __attribute__((aligned(16)));
  const task_t task = task_at(CONTEXT, get_group_id(0), A_LINES, B_LINES);
  float4 sums[2][4];
  UNROLLED for (uint i = 0; i < 8; ++i) sums[i / 4][i % 4] = 0;
  sum_share(CONTEXT, sums, task);
  put_share(shares, sums);
  barrier(CLK_LOCAL_MEM_FENCE);

  ROLLED for (uint at = LOCAL_RANK * STORE_WIDTH; at < A_LINES * B_LINES;
              at += GROUP_SIZE * STORE_WIDTH) {
    const index_t row = task.top + at / B_LINES;
    const index_t column = task.left + at % B_LINES;
    if (row >= rows || column >= columns) continue;
    run_t run = 0;
    UNROLLED for (uint share = 0; share < SHARES; ++share) {
      run += *(__local run_t*)(shares + share * SHARE_SIZE + at / B_LINES * PITCH + at % B_LINES);
    }
    run = repaired(CONTEXT, run * PRODUCT_UNSCALE, task, row, column);
    store(task.plane, row, column, run);
  }
  settle();
  END();
}
