// What all the skeletons of matrix products share.
#define TARGET()  // What a core needs at the very start of the kernel.
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

typedef REAL real;
NAME_VECTORS(REAL, real);
#define REALS(width) JOIN(real, width)
#define LANE(vector, lane) (((real*)&(vector))[lane])

// The real matrices that stand for complex ones have [re, im] in A and [[re, im], [-im, re]] in B.
#define PART_OF_A(z, k, line) (((k) & 1) ? z.im : z.re)
#define PART_OF_B(z, k, line) ((((k) ^ (line)) & 1) == 0 ? z.re : ((k) & 1) ? -z.im : z.im)

// One tile of the result, summed over one slice of the inner dimension.
typedef struct {
  index_t batch;
  index_t plane;  // What `store` takes in place of the batch.
  index_t top, left;
  index_t first, last;
} task_t;

INLINE index_t task_count(CONTEXT_PARAMETERS, const index_t height, const index_t width) {
  return CEIL_DIV(depth, slice_depth) * batches * CEIL_DIV(rows, height) * CEIL_DIV(columns, width);
}

// Tasks run down bands of a few tiles, so that those in progress share their operands in the cache.
INLINE task_t task_at(CONTEXT_PARAMETERS, const index_t number, const index_t height,
                      const index_t width) {
  const index_t band_height = 16;
  const index_t down = CEIL_DIV(rows, height);
  const index_t across = CEIL_DIV(columns, width);
  const index_t tile = number % (down * across);
  const index_t band_top = tile / (band_height * across) * band_height;
  const index_t in_band = tile - band_top * across;
  const index_t band_rows = min(band_height, down - band_top);
  task_t task;
  task.plane = number / (down * across);
  task.batch = task.plane % batches;
  task.top = (band_top + in_band % band_rows) * height;
  task.left = in_band / band_rows * width;
  task.first = task.plane / batches * slice_depth;
  task.last = min(task.first + slice_depth, depth);
  return task;
}
