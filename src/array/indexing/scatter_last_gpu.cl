// Replaces rows without sorting the entries. PHASE 0 clears a claim for each row, in 1 the last
// entry that names a row wins its claim, and in 2 each row fetches its winner's values.
KERNEL {
  BEGIN();
  if (get_global_id(0) >= tasks) return;
  const index_t task = get_global_id(0);
#if PHASE == 0
  claims[task] = -1;
#elif PHASE == 1
  if (row_of[task] != rows) atomic_max(claims + row_of[task], (int)task);
#else
  const index_t vectors = inner / WIDTH;
  const index_t i = task % vectors * WIDTH;
  const index_t row = task / vectors % rows;
  const index_t o = task / vectors / rows;
  if (claims[row] >= 0) write_target(o, row, i, load(o, claims[row], i));
#endif
}
