// A team takes one chunk of one row. Loads are clamped rather than skipped, so that with one round
// every pass makes the same loads, and the compiler keeps the row in registers.
#define FOR_EACH_ROUND \
  for (index_t base = first; ONE_ROUND ? base == first : base < last; base += COUNT * TEAM * WIDTH)
#define PLACE(k) (base + ((k) * TEAM + rank) * WIDTH)
// Where only the last vector can lie past the end, the others need no registers for addresses.
#define IS_INSIDE(k) (ONE_ROUND && ONE_CHUNK && (k) + 1 < COUNT)
#define EXISTS(k) (IS_INSIDE(k) || PLACE(k) < last)
#define COLUMN(k) (IS_INSIDE(k) ? PLACE(k) : min(PLACE(k), last - WIDTH))

#define PASS(n)                                                                             \
  FOR_EACH_ROUND {                                                                          \
    UNROLLED for (int k = 0; k < COUNT; ++k) { vector_term##n(row, COLUMN(k), EXISTS(k)); } \
    if (!ONE_ROUND) settle##n();                                                            \
  }                                                                                         \
  finish##n(TEAM)

KERNEL {
  BEGIN();
  const index_t rank = LOCAL_RANK % TEAM;
  const index_t wanted = get_group_id(0) * (GROUP_SIZE / TEAM) + LOCAL_RANK / TEAM;
  const bool is_surplus = wanted >= outer * parts;  // It must still meet the others' barriers.
  const index_t task = min(wanted, outer * parts - 1);
  const index_t row = parts == 1 ? task : task / parts;
  const index_t first = (task - row * parts) * chunk;
  const index_t last = min(first + chunk, extent);
  PASSES
  if (is_surplus) return;
  if (HAS_SWEEP) {
    FOR_EACH_ROUND {
#pragma unroll
      for (int k = 0; k < COUNT; ++k) {
        if (EXISTS(k)) vector_sweep(row, COLUMN(k));
      }
    }
  }
  if (rank == 0) tail(task);
}
