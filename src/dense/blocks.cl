// The CPU skeleton, after Goto and van de Geijn (2008). Each work-group is one thread with its own
// workspace. A strip of B stays in the first-level cache while a block of A streams past it.
#define ITEM_VECTORS (ITEM_COLUMNS / WIDTH)
#define ITEM_SIZE (ITEM_ROWS * ITEM_COLUMNS)

typedef REALS(WIDTH) vector_t;
typedef TERMS(WIDTH) terms_t;

// Sets `sums`, ITEM_ROWS by ITEM_COLUMNS, to the product of two strips, or adds that to them.
INLINE void multiply_strips(__global vector_t* restrict sums, __global const term1* restrict a,
                            __global const terms_t* restrict b, const index_t terms,
                            const bool adds) {
  terms_t held[ITEM_ROWS][ITEM_VECTORS];
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
    UNROLLED for (int j = 0; j < ITEM_VECTORS; ++j) held[i][j] = 0;
  }
#pragma unroll 4
  for (long k = 0; k < terms; ++k) {
    UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
      UNROLLED for (int j = 0; j < ITEM_VECTORS; ++j) {
        held[i][j] += a[A_PACKED(i, k)] * b[k * ITEM_VECTORS + j];
      }
    }
  }
  UNROLLED for (int i = 0; i < ITEM_ROWS; ++i) {
    UNROLLED for (int j = 0; j < ITEM_VECTORS; ++j) {
      __global vector_t* const sum = sums + i * ITEM_VECTORS + j;
      const vector_t run = AS_SUMS(WIDTH, held[i][j]);
      *sum = adds ? *sum + run : run;
    }
  }
}

// The sums of a block lie item by item, each strip's from top to bottom.
INLINE index_t place_in_block(const uint row, const uint column) {
  return (column / ITEM_COLUMNS * A_LINES + row) * ITEM_COLUMNS + column % ITEM_COLUMNS;
}

INLINE void store_block(CONTEXT_PARAMETERS, __global const real* sums, const index_t plane,
                        const index_t top, const index_t height, const index_t left,
                        const index_t width) {
  ROLLED for (index_t i = 0; i < height; ++i) {
    index_t j = 0;
    ROLLED for (; j + WIDTH <= width; j += WIDTH) {
      const vector_t run = *(__global const vector_t*)(sums + place_in_block(i, j));
      store_vector(plane, top + i, left + j, run);
    }
    ROLLED for (; j < width; j += CELL) {
      const REALS(CELL) cell = *(__global const REALS(CELL)*)(sums + place_in_block(i, j));
      store_cell(plane, top + i, left + j, cell);
    }
    settle();
  }
}

INLINE void run_task(CONTEXT_PARAMETERS, const task_t task, __global real* workspace) {
  __global term1* const packed_A = (__global term1*)workspace;
  __global term1* const packed_B = packed_A + A_PACKED(A_LINES, 0);
  __global real* const all_sums = workspace + A_PACKED(A_LINES, 0) + B_PACKED(task_columns, 0);
  const index_t bottom = min(task.top + task_rows, rows);
  const index_t width = min(task_columns, columns - task.left);
  const bool keeps_sums = task.last - task.first > TILE_DEPTH;

  for (index_t k = task.first; k < task.last; k += TILE_DEPTH) {
    const index_t terms = min((index_t)TILE_DEPTH, task.last - k);
    pack_B(CONTEXT, packed_B, task.batch, task.left, width, k, terms);
    for (index_t top = task.top; top < bottom; top += A_LINES) {
      const index_t height = min((index_t)A_LINES, bottom - top);
      __global real* const sums = all_sums + (keeps_sums ? (top - task.top) * task_columns : 0);
      pack_A(CONTEXT, packed_A, task.batch, top, height, k, terms);
      ROLLED for (index_t j = 0; j < width; j += ITEM_COLUMNS) {
        ROLLED for (index_t i = 0; i < height; i += ITEM_ROWS) {
          multiply_strips(
              (__global vector_t*)(sums + place_in_block(i, j)), packed_A + A_PACKED(i, 0),
              (__global const terms_t*)(packed_B + B_PACKED(j, 0)), terms, k != task.first);
        }
      }
      if (k + terms == task.last) {
        store_block(CONTEXT, sums, task.plane, top, height, task.left, width);
      }
    }
  }
}

KERNEL {
  BEGIN();
  const index_t tasks = task_count(CONTEXT, task_rows, task_columns);
  for (index_t number = get_group_id(0); number < tasks; number += get_num_groups(0)) {
    run_task(CONTEXT, task_at(CONTEXT, number, task_rows, task_columns),
             workspaces + get_group_id(0) * workspace_size);
  }
  END();
}
