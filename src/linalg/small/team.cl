// A team holds a whole matrix of up to HEIGHT rows and ROOM columns, column by column. Usually the
// team is a work-group, the matrix is in local memory, and each column has several SHARERS. If the
// shape is EXACT, the team is one work-item and all loops unroll, so that the matrix is in
// registers.
#if EXACT
#define SPACE __private
#define LANES 1
#define STRIDE ROOM
#define MEMBER 0
#define SHARERS 1
#define SHARER 0
#define MEET()
#define EACH(i, first, end) UNROLLED for (int i = 0; i < ROOM; ++i) if (i >= (first) && i < (end))
#if SPILLS  // A CPU's registers are too few, so unrolling outer loops would only slow the build.
#define STEPS(i, first, end) ROLLED for (int i = (first); i < (end); ++i)
#else
#define STEPS(i, first, end) EACH(i, first, end)
#endif
#define SHARE(i, first, end) STEPS(i, first, end)
#define OWN_COLUMNS(c, first, end) STEPS(c, first, end)
#define OWN_ROWS(i, first, end) EACH(i, first, end)
#define RUNS(i, first, end, sharer, sharers) EACH(i, first, end)
// Registers need constant indices, so they try each place where the index may point.
#define EACH_CANDIDATE(i, index, first, end) EACH(i, first, end)
#define EACH_MATRIX                                              \
  for (int batch = (int)get_group_id(0) * PACK + RANK * ABREAST; \
       batch < min(((int)get_group_id(0) + 1) * PACK, batches); batch += GROUP * ABREAST)
#define ROWS_OF(name) ROWS
#define COLUMNS_OF(name) COLUMNS
#define SIDES 1
#else
#define SPACE __local
#define LANES (WIDTH / (T_IS_COMPLEX ? 2 : 1))
#define STRIDE (HEIGHT + (GROUP == 1 ? LANES : 1))
#define MEMBER RANK
#define ACROSS (GROUP == 1 ? 1 : ROOM)
#define SHARERS (GROUP / ACROSS)
#define SHARER (SHARERS == 1 ? 0 : RANK / ACROSS)
#define MEET() SYNCHRONISE()
// A loop that each member runs, one that they share, and two that they share if nested.
#define EACH(i, first, end) for (int i = (first); i < (end); ++i)
#define SHARE(i, first, end) SHARED_LOOP(i, first, end)
#define OWN_COLUMNS(c, first, end) for (int c = (first) + RANK % ACROSS; c < (end); c += ACROSS)
#define OWN_ROWS(i, first, end) for (int i = (first) + SHARER; i < (end); i += SHARERS)
// A loop in which they meet. It makes at least one pass, since PoCL copies the rest of a kernel for
// each barrier that may be skipped, and not always rightly.
#define STEPS(i, first, end) for (int i = (first), goes_on = 1; goes_on; goes_on = ++i < (end))
// The aligned runs of LANES elements that cover a range: a CPU's vectors, or a GPU's loads in
// flight.
#define RUNS(i, first, end, sharer, sharers) \
  for (int i = ((first) & -LANES) + (sharer) * LANES; i < (end); i += (sharers) * LANES)
#define EACH_CANDIDATE(i, index, first, end) EACH(i, index, (index) + 1)
#if GROUP == 1 && defined(POCL_DEVICE_ADDRESS_BITS)
// Always true. Without the test PoCL 7.1 adds barriers to the loops, and loses values at them.
#define EACH_PIECE(pieces)          \
  const long batch = BATCH(pieces); \
  if (RANK == 0)
#else
#define EACH_PIECE(pieces) const long batch = BATCH(pieces);
#endif
#define EACH_MATRIX EACH_PIECE(1)
#define ROWS_OF(name) name.rows
#define COLUMNS_OF(name) name.columns
#define SIDES ROOM
#endif

#define OWN_RUNS(i, first, end) RUNS(i, first, end, SHARER, SHARERS)
#define WHOLE_RUNS(count) (CEIL_DIV(count, LANES) * LANES)
#define MATRIX(name) SPACE T name[ROOM][STRIDE]
#define ALIGNED __attribute__((aligned(64)))

// What the sharers of each column have to tell each other, and a spare row.
#define TALLY SPACE T tally[SHARERS + 1][ROOM]

INLINE T total_of(TALLY, const int c) {
  T total = tally[0][c];
  UNROLLED for (int k = 1; k < SHARERS; ++k) total += tally[k][c];
  return total;
}

// Right-hand sides are taken SIDES at a time. There is at least one.
#define EACH_LOT(left, all) \
  ROLLED for (int left = 0, goes_on = 1; goes_on; goes_on = (left += SIDES) < (all))
#define SIDES_FROM(left, all) (EXACT ? 1 : min(SIDES, (all) - (left)))

// Sets a matrix to an expression in row i and column c.
#define FILL(name, rows, columns, value) \
  OWN_COLUMNS(c, 0, columns)             \
  OWN_ROWS(i, 0, WHOLE_RUNS(rows)) name[c][i] = i < (rows) ? (value) : ZERO

// The reverse. Neighbours write neighbouring rows.
#define STORE(target, rows, columns, value) \
  OWN_COLUMNS(i, 0, rows) OWN_ROWS(c, 0, columns) WRITE(target, i, c, value)
