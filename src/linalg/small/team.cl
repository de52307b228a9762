// A team holds a whole matrix of up to ROOM rows and columns, column by column. Usually the team is
// a work-group, and the matrix is in local memory. If the shape is EXACT, the team is one work-item
// and all loops unroll, so that the matrix is in registers.
#if EXACT
#define SPACE __private
#define LANES 1
#define STRIDE ROOM
#define TEAM 1
#define MEMBER 0
#define MEET()
#define EACH(i, first, end) UNROLLED for (int i = 0; i < ROOM; ++i) if (i >= (first) && i < (end))
#define SHARE(i, first, end) EACH(i, first, end)
#define EACH_RUN(i, first, end) EACH(i, first, end)
#define EACH_MATRIX \
  SHARED_LOOP(batch, (int)get_group_id(0) * PACK, min(((int)get_group_id(0) + 1) * PACK, batches))
#define ROWS_OF(name) ROWS
#define COLUMNS_OF(name) COLUMNS
#else
#define SPACE __local
#define LANES (WIDTH / (T_IS_COMPLEX ? 2 : 1))
#define STRIDE (ROOM + (GROUP == 1 ? LANES : 1))
#define TEAM GROUP
#define MEMBER RANK
#define MEET() SYNCHRONISE()
// A loop that each member runs, and one that they share.
#define EACH(i, first, end) for (int i = (first); i < (end); ++i)
#define SHARE(i, first, end) SHARED_LOOP(i, first, end)
// The aligned runs of LANES elements that cover a range: a CPU's vectors, or a GPU's loads in
// flight.
#define EACH_RUN(i, first, end) for (int i = (first) & -LANES; i < (end); i += LANES)
#if GROUP == 1 && defined(POCL_DEVICE_ADDRESS_BITS)
// Always true. Without the test PoCL 7.1 adds barriers to the loops, and loses values at them.
#define EACH_MATRIX            \
  const long batch = BATCH(1); \
  if (RANK == 0)
#else
#define EACH_MATRIX const long batch = BATCH(1);
#endif
#define ROWS_OF(name) name.rows
#define COLUMNS_OF(name) name.columns
#endif

#define WHOLE_RUNS(count) (CEIL_DIV(count, LANES) * LANES)
#define MATRIX(name) SPACE T name[ROOM][STRIDE]
#define ALIGNED __attribute__((aligned(64)))

// Sets a matrix to an expression in row i and column c.
#define FILL(name, rows, columns, value) \
  SHARE(c, 0, columns) EACH(i, 0, WHOLE_RUNS(rows)) name[c][i] = i < (rows) ? (value) : ZERO

// The reverse.
#define STORE(target, rows, columns, value) \
  SHARE(i, 0, rows) EACH(c, 0, columns) AT(target, i, c) = (value)
