// Replaces rows without sorting the entries. PHASE 0 clears the claims to the rows that are named,
// in 1 the last entry for each row wins its claim, and in 2 that entry writes.
KERNEL {
  BEGIN();
  if (get_global_id(0) >= tasks) return;
  const index_t task = get_global_id(0);
  const index_t vectors = PHASE == 2 ? inner / WIDTH : 1;
  const index_t i = task % vectors * WIDTH;
  const index_t k = task / vectors % count;
  const index_t o = task / vectors / count;
  const index_t row = row_of[k];
  if (row == rows) return;
  if (PHASE == 0) claims[row] = 0;
  if (PHASE == 1) atomic_max(claims + row, (int)k);
  if (PHASE == 2 && claims[row] == k) write_target(o, row, i, load(o, k, i));
}
