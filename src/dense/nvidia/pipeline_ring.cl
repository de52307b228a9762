// The ring of stages that the copy engine fills with tiles of A and B, and the multipliers empty.
#define A_BYTES (PARTS * A_PART_BYTES)
#define STAGE_BYTES (A_BYTES + PARTS * B_PART_BYTES)
#define STAGES_THAT_FIT ((217 * 1024 - sizeof(outlet_t)) / STAGE_BYTES)
#define STAGES (STAGES_THAT_FIT < 8 ? STAGES_THAT_FIT : 8)

typedef struct {
  uchar stages[STAGES][STAGE_BYTES];
  uint drafts[2][32];
  ulong filled[STAGES];
  ulong emptied[STAGES];
} ring_t;

INLINE void open_ring(__local ring_t* ring) {
  if (LOCAL_RANK >= STAGES) return;
  create_gate(SHARED_ADDRESS(&ring->filled[LOCAL_RANK]), 1);
  create_gate(SHARED_ADDRESS(&ring->emptied[LOCAL_RANK]), MULTIPLIERS);
}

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

// For one warp, of which one work-item keeps the engine busy.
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
