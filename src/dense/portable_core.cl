// The core for any GPU: outer products in registers. A work-item's rows and columns come in runs
// of one vector, and neighbours take neighbouring runs, so that local memory has no bank conflicts.
#define ITEMS_DOWN (A_LINES / ITEM_ROWS)
#define ITEMS_ACROSS (B_LINES / ITEM_COLUMNS)
#define ROW_RUNS (ITEM_ROWS / ROW_RUN)
#define COLUMN_RUNS (ITEM_COLUMNS / COLUMN_RUN)
#define PATCH_WIDTH (ITEMS_ACROSS < 8 ? ITEMS_ACROSS : 8)
#define SPARE_BYTES 0

typedef term1 staged_t;
typedef TERMS(ROW_RUN) row_run_t;
typedef TERMS(COLUMN_RUN) column_run_t;
typedef struct {
  REALS(COLUMN_RUN) at[ITEM_ROWS][COLUMN_RUNS];
} sums_t;

// Where a work-item's run begins in the tile. Neighbours form a patch, and so share both operands.
INLINE uint row_of(const uint run) {
  return (run * ITEMS_DOWN + LOCAL_RANK / PATCH_WIDTH % ITEMS_DOWN) * ROW_RUN;
}

INLINE uint column_of(const uint run) {
  const uint patch = LOCAL_RANK / (PATCH_WIDTH * ITEMS_DOWN);
  return (run * ITEMS_ACROSS + patch * PATCH_WIDTH + LOCAL_RANK % PATCH_WIDTH) * COLUMN_RUN;
}

INLINE void clear(sums_t* sums) {
  UNROLLED for (uint i = 0; i < ITEM_ROWS; ++i) {
    UNROLLED for (uint j = 0; j < COLUMN_RUNS; ++j) sums->at[i][j] = 0;
  }
}

INLINE void accumulate(sums_t* sums, __local const term1* a, __local const term1* b) {
  column_run_t held[ITEM_ROWS][COLUMN_RUNS];
  UNROLLED for (uint i = 0; i < ITEM_ROWS; ++i) {
    UNROLLED for (uint j = 0; j < COLUMN_RUNS; ++j) held[i][j] = START_OF_RUN(sums->at[i][j]);
  }
  DEPTH_LOOP for (uint k = 0; k < TILE_DEPTH; ++k) {
    row_run_t left[ROW_RUNS];
    column_run_t right[COLUMN_RUNS];
    UNROLLED for (uint i = 0; i < ROW_RUNS; ++i) {
      left[i] = *(__local const row_run_t*)(a + k * A_PITCH + row_of(i));
    }
    UNROLLED for (uint j = 0; j < COLUMN_RUNS; ++j) {
      right[j] = *(__local const column_run_t*)(b + k * B_PITCH + column_of(j));
    }
    UNROLLED for (uint i = 0; i < ITEM_ROWS; ++i) {
      UNROLLED for (uint j = 0; j < COLUMN_RUNS; ++j) {
        held[i][j] += TERM_LANE(left[i / ROW_RUN], i % ROW_RUN) * right[j];
      }
    }
  }
  UNROLLED for (uint i = 0; i < ITEM_ROWS; ++i) {
    UNROLLED for (uint j = 0; j < COLUMN_RUNS; ++j) {
      sums->at[i][j] = AFTER_RUN(COLUMN_RUN, sums->at[i][j], held[i][j]);
    }
  }
}

// Without branches between them, the loads of a tail can all be in flight together.
INLINE void store_sums(CONTEXT_PARAMETERS, sums_t* sums, const task_t task, __local real* spare) {
  UNROLLED for (uint i = 0; i < ITEM_ROWS; ++i) {
    const index_t row = task.top + row_of(i / ROW_RUN) + i % ROW_RUN;
    UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j += STORE_WIDTH) {
      const index_t column = task.left + column_of(j / COLUMN_RUN) + j % COLUMN_RUN;
      const REALS(STORE_WIDTH) run = ((REALS(STORE_WIDTH)*)sums->at[i])[j / STORE_WIDTH];
      if (!RAGGED_EDGES || (row < rows && column < columns)) store(task.plane, row, column, run);
    }
    settle();
  }
}
