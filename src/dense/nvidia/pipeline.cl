// The skeleton for large products on Hopper. Work-groups stay resident and take tasks in turn. One
// warp keeps a ring of stages filled, the MULTIPLIERS sum those on the matrix units, and the
// results leave through an outlet, which can have warps of its own.
INLINE void consume(CONTEXT_PARAMETERS, __local ring_t* ring, __local outlet_t* outlet) {
  cursor_t at = {0, 0};
  uint handed_over = 0;
  const index_t tasks = task_count(CONTEXT, A_LINES, B_LINES);
  for (index_t number = get_group_id(0); number < tasks; number += get_num_groups(0)) {
    const task_t task = task_at(CONTEXT, number, A_LINES, B_LINES);
    if (WARP < MULTIPLIERS) {
      real sums[SUMS] __attribute__((aligned(32)));
      UNROLLED for (uint i = 0; i < SUMS; ++i) sums[i] = 0;
      at = sum_task(sums, ring, at, task);
      put_sums(CONTEXT, outlet, sums, task, handed_over);
    }
    handed_over += pass_on(CONTEXT, outlet, task, handed_over, number + get_num_groups(0) < tasks);
  }
}

KERNEL {
  TARGET();
  BEGIN();
  __local ring_t ring __attribute__((aligned(1024)));
  __local outlet_t outlet __attribute__((aligned(128)));
  open_ring(&ring);
  open_outlet(&outlet);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (WARP == MULTIPLIERS) {
    produce(CONTEXT, &ring);
    sync_warp();
  } else {
    consume(CONTEXT, &ring, &outlet);
  }
  END();
}
