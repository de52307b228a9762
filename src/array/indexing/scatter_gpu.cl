// The entries are sorted by row, so one work-item can apply all those of a row.
//
// A long run of one row is summed as a tree. Where a run reaches across a multiple of BLOCK, BLOCK
// squared and so on, `partials` holds its sum from there to the next multiple of the largest such
// power. Launches with those powers as `spacing` fill them in, and one with 1 ends the sums.

// The sum of the run from `first` up to `end`, in steps of at least `step`.
INLINE lanes_t sum_of_run(CONTEXT_PARAMETERS, const index_t o, const index_t first,
                          const index_t end, long step, const index_t i) {
  lanes_t sum = step == 1 ? load(o, origin_of[first], i) : read_partials(o, first / BLOCK, i);
  for (long k = first + step; k < end && row_of[k] == row_of[first]; k += step) {
    while ((k & (step * BLOCK - 1)) == 0) step *= BLOCK;
    sum = ADD(sum, step == 1 ? load(o, origin_of[k], i) : read_partials(o, k / BLOCK, i));
  }
  return sum;
}

KERNEL {
  BEGIN();
  if (get_global_id(0) >= tasks) return;
  const index_t task = get_global_id(0);
  const index_t vectors = inner / WIDTH;
  const index_t places = (count - 1) / spacing + 1;
  const index_t i = task % vectors * WIDTH;
  const index_t k = task / vectors % places * spacing;
  const index_t o = task / vectors / places;
  const index_t row = row_of[k];
  if (row == rows) return;

  if (!ADDS) {
    if (k + 1 == count || row_of[k + 1] != row) write_target(o, row, i, load(o, origin_of[k], i));
    return;
  }
  const bool begins_run = k == 0 || row_of[k - 1] != row;
  if (begins_run != (spacing == 1)) return;
  const index_t end = begins_run ? count : min(k + spacing, count);
  const lanes_t sum = sum_of_run(CONTEXT, o, k, end, max(spacing / BLOCK, (index_t)1), i);
  if (begins_run) {
    write_target(o, row, i, ADD(read_target(o, row, i), sum));
  } else {
    write_partials(o, k / BLOCK, i, sum);
  }
}
