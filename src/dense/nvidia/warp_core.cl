// The core for matrix units: each warp holds ITEM_ROWS by ITEM_COLUMNS sums, in blocks of 16 by 8.
#define BLOCKS_DOWN (ITEM_ROWS / 16)
#define BLOCKS_ACROSS (ITEM_COLUMNS / 8)
#define SPARE_BYTES (GROUP_SIZE / 32 * PATCH_SIZE * sizeof(real))

typedef struct {
  real4 at[BLOCKS_DOWN][BLOCKS_ACROSS];
} sums_t;

INLINE void clear(sums_t* sums) {
  UNROLLED for (uint i = 0; i < BLOCKS_DOWN; ++i) {
    UNROLLED for (uint j = 0; j < BLOCKS_ACROSS; ++j) sums->at[i][j] = 0;
  }
}

INLINE void accumulate(sums_t* sums, __local const staged_t* a, __local const staged_t* b) {
  UNROLLED for (uint k = 0; k < TILE_DEPTH; k += BLOCK_DEPTH) {
    block_t right[BLOCKS_ACROSS / 2];
    UNROLLED for (uint j = 0; j < BLOCKS_ACROSS / 2; ++j) {
      right[j] = block_of_B(b, WARP_LEFT + 16 * j, k);
    }
    UNROLLED for (uint i = 0; i < BLOCKS_DOWN; ++i) {
      const block_t left = block_of_A(a, WARP_TOP + 16 * i, k);
      UNROLLED for (uint j = 0; j < BLOCKS_ACROSS; ++j) {
        sums->at[i][j] = multiply_add(left, right[j / 2], j % 2, sums->at[i][j]);
      }
    }
  }
}

INLINE void store_sums(CONTEXT_PARAMETERS, sums_t* sums, const task_t task, __local real* spare) {
  barrier(CLK_LOCAL_MEM_FENCE);
  store_patches(CONTEXT, (const real*)sums, spare + WARP * PATCH_SIZE, task);
}
