// The skeleton for large products on Hopper. Work-groups stay resident and take tasks in turn. One
// work-item keeps the copy engine filling a ring of stages, and each group of four warps multiplies
// 64 rows of every stage on the matrix units, straight from local memory.
#define CONSUMER_WARPS (A_LINES / 16)
#define A_BYTES (PARTS * A_PART_BYTES)
#define STAGE_BYTES (A_BYTES + PARTS * B_PART_BYTES)
#define SUMS (ITEM_COLUMNS / 2)

typedef struct {
  uchar stages[STAGES][STAGE_BYTES];
  uint drafts[2][32];
  float patches[CONSUMER_WARPS][PATCH_SIZE];
  ulong filled[STAGES];
  ulong emptied[STAGES];
} ring_t;

typedef struct {
  uint stage;
  uint lap;
} cursor_t;

#define IN_RING(member, cursor) SHARED_ADDRESS(&ring->member[(cursor).stage])

INLINE cursor_t next(const cursor_t at) {
  const bool wraps = at.stage == STAGES - 1;
  const cursor_t after = {wraps ? 0 : at.stage + 1, at.lap ^ wraps};
  return after;
}

INLINE void produce(CONTEXT_PARAMETERS, __local ring_t* ring) {
  __global uint* const tensor_A = tensors + 64 * get_group_id(0);
  __global uint* const tensor_B = tensor_A + 32;
  describe_A(CONTEXT, tensor_A, ring->drafts[0]);
  describe_B(CONTEXT, tensor_B, ring->drafts[1]);
  if (WARP_LANE != 0) return;

  cursor_t at = {0, 0};
  const index_t tasks = task_count(CONTEXT, A_LINES, B_LINES);
  for (index_t number = get_group_id(0); number < tasks; number += get_num_groups(0)) {
    const task_t task = task_at(CONTEXT, number, A_LINES, B_LINES);
    ROLLED for (index_t k = task.first; k < task.last; k += TILE_DEPTH, at = next(at)) {
      const uint filled = IN_RING(filled, at);
      wait_at(IN_RING(emptied, at), at.lap ^ 1);
      arrive_announcing(filled, STAGE_BYTES);
      copy_A(CONTEXT, IN_RING(stages, at), tensor_A, task.batch, task.top, k, filled);
      copy_B(CONTEXT, IN_RING(stages, at) + A_BYTES, tensor_B, task.batch, task.left, k, filled);
    }
  }
}

// Starts the product of one part of A and one of B over a whole stage.
INLINE void multiply_parts(float* sums, const uint stage, const uint part_A, const uint part_B,
                           const bool adds) {
  const uint own_rows = stage + WARP / 4 * 64 * TILE_DEPTH * 2;
  UNROLLED for (uint k = 0; k < TILE_DEPTH; k += 16) {
    start_product(sums, terms_of_A(own_rows, part_A, k), terms_of_B(stage + A_BYTES, part_B, k),
                  adds || k > 0);
  }
}

INLINE void release(__local ring_t* ring, const cursor_t at) {
  if (WARP_LANE == 0) arrive(IN_RING(emptied, at));
}

#if PARTS == 1
// The units work on one stage while the warps queue the next.
INLINE cursor_t sum_task(float* sums, __local ring_t* ring, cursor_t at, const task_t task) {
  cursor_t before = at;
  ROLLED for (index_t k = task.first; k < task.last; k += TILE_DEPTH, before = at, at = next(at)) {
    wait_at(IN_RING(filled, at), at.lap);
    begin_products();
    multiply_parts(sums, IN_RING(stages, at), 0, 0, k != task.first);
    end_products();
    wait_for_earlier_products();
    if (k != task.first) release(ring, before);
  }
  wait_for_products(sums);
  release(ring, before);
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
  UNROLLED for (uint i = 0; i < SUMS; ++i) sums[i] = recent[i] = 0;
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
    release(ring, at);
  }
  return at;
}
#endif

INLINE void consume(CONTEXT_PARAMETERS, __local ring_t* ring) {
  cursor_t at = {0, 0};
  const index_t tasks = task_count(CONTEXT, A_LINES, B_LINES);
  for (index_t number = get_group_id(0); number < tasks; number += get_num_groups(0)) {
    const task_t task = task_at(CONTEXT, number, A_LINES, B_LINES);
    float sums[SUMS];
    at = sum_task(sums, ring, at, task);
    UNROLLED for (uint j = 0; j < ITEM_COLUMNS; j += PATCH_WIDTH) {
      store_patch(CONTEXT, sums + j / 2, ring->patches[WARP], task, task.top + 16 * WARP,
                  task.left + j);
    }
  }
}

KERNEL {
  TARGET();
  BEGIN();
  __local ring_t ring __attribute__((aligned(1024)));
  if (LOCAL_RANK < STAGES) {
    create_gate(SHARED_ADDRESS(&ring.filled[LOCAL_RANK]), 1);
    create_gate(SHARED_ADDRESS(&ring.emptied[LOCAL_RANK]), CONSUMER_WARPS);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (WARP == CONSUMER_WARPS) {
    produce(CONTEXT, &ring);
    sync_warp();
  } else {
    consume(CONTEXT, &ring);
  }
  END();
}
