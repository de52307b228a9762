// The outlet for results in f16, a whole tile of which fits on a shelf in local memory. The
// multipliers leave them there and start on the next task, while other warps do the tail.
#define STORERS (GROUP_SIZE / 32 - MULTIPLIERS - 1)
#define LEAST_HIDING_DEPTH 768  // With fewer terms, so few warps would hold up the others.

typedef struct {
  ushort shelf[A_LINES][B_LINES];
  ulong stocked;
  ulong cleared;
} outlet_t;

INLINE void open_outlet(__local outlet_t* outlet) {
  if (LOCAL_RANK != 0) return;
  create_gate(SHARED_ADDRESS(&outlet->stocked), MULTIPLIERS);
  create_gate(SHARED_ADDRESS(&outlet->cleared), STORERS);
}

// The 16-byte pieces of a row are permuted, so that eight rows together touch every bank once.
INLINE __local ushort* on_shelf(__local outlet_t* outlet, const uint row, const uint column) {
  return &outlet->shelf[row][column ^ row % 8 * 8];
}

// Each lane names one row, of 16 bytes, of one quarter of a block.
INLINE void put_quarters(__local ushort* row, const uint4 pairs) {
  asm volatile(
      "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(SHARED_ADDRESS(row)),
      "r"(pairs.x), "r"(pairs.y), "r"(pairs.z), "r"(pairs.w)
      : "memory");
}

INLINE void put_sums(CONTEXT_PARAMETERS, __local outlet_t* outlet, float* sums, const task_t task,
                     const uint handed_over) {
  wait_at(SHARED_ADDRESS(&outlet->cleared), handed_over % 2 ^ 1);
  sync_warp();
  UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j += 16) {
    put_quarters(
        on_shelf(outlet, 16 * WARP + WARP_LANE % 16, j % 64 + WARP_LANE / 16 * 8) + j / 64 * 64,
        take_eight(sums + j / 2));
  }
  sync_warp();
}

// For one warp: `height` rows of the shelf from `top` on.
INLINE void store_rows(CONTEXT_PARAMETERS, __local outlet_t* outlet, const task_t task,
                       const int top, const int height) {
  const int across = min(columns - task.left, (index_t)B_LINES) / STORE_WIDTH;
  const int bottom = min(rows - task.top, (index_t)min(top + height, A_LINES));
  const int2 step = (int2)(32 / across, 32 % across);
  int2 at = (int2)(top + (int)WARP_LANE / across, (int)WARP_LANE % across);
  // Without branches between them, the loads of a tail can be in flight together.
#pragma unroll 4
  for (int left = CEIL_DIV((bottom - top) * across - (int)WARP_LANE, 32); left > 0; --left) {
    const int column = at.y * STORE_WIDTH;
    const halves_t run = *(__local const halves_t*)on_shelf(outlet, at.x, column);
    store(task.plane, task.top + at.x, task.left + column, LOAD_HALVES(0, (const half*)&run));
    at += step;
    if (at.y >= across) at += (int2)(1, -across);
  }
  settle();
}

// Returns whether the storers have taken the tile. If not, each multiplier has stored its own rows.
INLINE bool pass_on(CONTEXT_PARAMETERS, __local outlet_t* outlet, const task_t task,
                    const uint handed_over, const bool has_next) {
  const bool hands_over = has_next && depth >= LEAST_HIDING_DEPTH;
  const bool is_storer = WARP > MULTIPLIERS;
  if (hands_over != is_storer) {
    if (hands_over) arrive(SHARED_ADDRESS(&outlet->stocked));
    return hands_over;
  }
  if (is_storer) wait_at(SHARED_ADDRESS(&outlet->stocked), handed_over % 2);
  const int height = is_storer ? CEIL_DIV(A_LINES, STORERS) : 16;
  store_rows(CONTEXT, outlet, task, height * (is_storer ? WARP - MULTIPLIERS - 1 : WARP), height);
  if (is_storer) arrive(SHARED_ADDRESS(&outlet->cleared));
  return hands_over;
}
