// Replaces rows without sorting the entries. PHASE 0 clears a claim for each row, in 1 the last
// entry that names a row wins its claim, and in 2 each row fetches its winner's values.
KERNEL {
  BEGIN();
  if (get_global_id(0) >= tasks) return;
  const index_t task = get_global_id(0);
#if PHASE == 0
  claims[task] = -1;
#elif PHASE == 1
  const index_t row = row_at(task);
  if (row != rows) atomic_max(claims + row, (int)task);
#else
  const index_t row = task / across % rows;
  const index_t o = task / across / rows;
  const int winner = claims[row];
  if (winner < 0) return;
  lanes_t values[SPREAD];
  EACH_VECTOR values[s] = load(o, winner, COLUMN(s));
  EACH_VECTOR if (EXISTS(s)) write_target(o, row, COLUMN(s), values[s]);
#endif
}
