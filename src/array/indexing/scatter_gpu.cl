// The entries are sorted by row, so one work-item can apply all those of a row.
//
// A long run of one row is summed as a tree. Where a run reaches across a multiple of BLOCK, BLOCK
// squared and so on, `partials` holds its sum from there to the next multiple of the largest such
// power. Launches with those powers as `spacing` fill them in, and one with 1 ends the sums.

#define TERM(k, step) \
  (step == 1 ? load(o, origin_of[k], COLUMN(s)) : read_partials(o, k / BLOCK, COLUMN(s)))

KERNEL {
  BEGIN();
  if (get_global_id(0) >= tasks) return;
  const index_t task = get_global_id(0);
  const index_t places = (count - 1) / spacing + 1;
  const index_t first = task / across % places * spacing;
  const index_t o = task / across / places;
  const index_t row = row_of[first];
  if (row == rows) return;

  lanes_t sums[SPREAD];
#if ADDS
  const bool begins_run = first == 0 || row_of[first - 1] != row;
  if (begins_run != (spacing == 1)) return;
  const index_t end = begins_run ? count : min(first + spacing, count);
  long step = max(spacing / BLOCK, (index_t)1);
  EACH_VECTOR sums[s] = TERM(first, step);
  lanes_t old[SPREAD];
  EACH_VECTOR if (begins_run && EXISTS(s)) old[s] = read_target(o, row, COLUMN(s));
  for (long k = first + step; k < end && row_of[k] == row; k += step) {
    while ((k & (step * BLOCK - 1)) == 0) step *= BLOCK;
    EACH_VECTOR sums[s] = ADD(sums[s], TERM(k, step));
  }
  if (!begins_run) {
    EACH_VECTOR if (EXISTS(s)) write_partials(o, first / BLOCK, COLUMN(s), sums[s]);
    return;
  }
  EACH_VECTOR if (EXISTS(s)) sums[s] = ADD(old[s], sums[s]);
#else
  if (first + 1 < count && row_of[first + 1] == row) return;
  EACH_VECTOR sums[s] = TERM(first, 1);
#endif
  EACH_VECTOR if (EXISTS(s)) write_target(o, row, COLUMN(s), sums[s]);
}
