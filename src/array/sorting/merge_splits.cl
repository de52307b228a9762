// For both ends of each tile of a merge: how many keys before it come from the left run.
KERNEL {
  BEGIN();
  const index_t bound = get_global_id(0);
  if (bound >= 2 * tiles) return;
  const merge_task task = task_of(CONTEXT, bound / 2, 0);
  const index_t taken = bound % 2 == 0 ? task.from : task.to;
#define PAIR_KEY(place) keys_in[task.source + (place)]
  FIND_SPLIT(index_t, PAIR_KEY, task.middle, task.end, taken)
  splits[bound] = split;
}
