// Infinities and NaN do not survive being split into parts, and scaled sums overflow early. All of
// that comes out as something not finite, and is then computed again by the definition.
#define PRODUCT_UNSCALE (1 / (PART_SCALE * PART_SCALE))

typedef REALS(STORE_WIDTH) run_t;

INLINE run_t repaired(CONTEXT_PARAMETERS, run_t run, const task_t task, const index_t row,
                      const index_t column) {
  real zero_if_finite = 0;
  UNROLLED for (uint lane = 0; lane < STORE_WIDTH; ++lane) zero_if_finite += LANE(run, lane) * 0;
  if (PARTS == 1 || zero_if_finite == 0) return run;
  return plain_sums(CONTEXT, task.batch, row, column, task.first, task.last);
}
