// Windows over channels that each lie together in a plane. A task is a band of ROWS rows of results
// on a CPU, and one column of that on a GPU.
KERNEL {
  BEGIN();
  const index_t input[] = INPUT, output[] = OUTPUT, before[] = BEFORE;
#if ON_GPU
  if (get_global_id(0) >= tasks) return;
  const index_t task = get_global_id(0), band = task / output[1];
  column_1(CONTEXT, band / bands, band % bands * ROWS, task % output[1]);
#else
  const index_t window[] = WINDOW, strides[] = STRIDES;
  const index_t end = min((index_t)(get_group_id(0) + 1) * share, tasks);
  ROLLED for (index_t band = get_group_id(0) * share; band < end; ++band) {
    const index_t plane = band / bands, y = band % bands * ROWS;
    ROLLED for (index_t x = 0; x < output[1];) {
      const index_t left = x * strides[1] - before[1];
      if (WIDTH > 1 && left >= 0 && left + (WIDTH - 1) * strides[1] + window[1] <= input[1]) {
        JOIN(column_, WIDTH)(CONTEXT, plane, y, x);
        x += WIDTH;
      } else {
        column_1(CONTEXT, plane, y, x++);
      }
    }
  }
#endif
}
