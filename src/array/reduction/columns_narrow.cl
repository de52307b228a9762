// For a CPU and too few columns to fill a vector: the lanes run down a column, and the columns take
// turns with a block of rows while that is in the cache.
#define BLOCK (16 * WIDTH)

KERNEL {
  BEGIN();
  const index_t start = get_group_id(0) * share;
  for (index_t piece = start; piece < min(start + share, tasks); ++piece) {
    const index_t plane = piece / parts;
    const index_t first = piece % parts * chunk;
    const index_t last = min(first + chunk, extent);
    const index_t vector_end = last - last % WIDTH;
    lanes runs[MOST_COLUMNS], totals[MOST_COLUMNS];
    for (int column = 0; column < inner; ++column) runs[column] = totals[column] = IDENTITY;
    for (index_t top = first; top < vector_end; top += BLOCK) {
      for (int column = 0; column < inner; ++column) {
        lanes run = runs[column];
#pragma unroll 1
        for (index_t row = top; row < min(top + BLOCK, vector_end); row += WIDTH)
          run = COMBINE(run, load(plane, row, column));
        SETTLE(totals[column], run);
        runs[column] = run;
      }
    }
    for (int column = 0; column < inner; ++column) {
      lanes_single rest = IDENTITY_single;
#pragma unroll 1
      for (index_t row = vector_end; row < last; ++row)
        rest = COMBINE_single(rest, load_single(plane, row, column));
      const lanes most = COMBINE(totals[column], runs[column]);
      store_single(piece, column, COMBINE_single(FOLD_LANES_OF(most), rest));
    }
  }
}
