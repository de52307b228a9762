// A team takes one chunk of one column of vectors, and its members take turns with the rows.
#define ACROSS (GROUP_SIZE / TEAM)

KERNEL {
  BEGIN();
  __local lanes shared[GROUP_SIZE];
  const index_t vectors = inner / WIDTH;
  const index_t rank = LOCAL_RANK / ACROSS;
  const index_t task = get_group_id(0) * ACROSS + LOCAL_RANK % ACROSS;
  const bool exists = task < outer * parts * vectors;
  const index_t piece = task / vectors;
  const index_t column = (task - piece * vectors) * WIDTH;
  const index_t plane = piece / parts;
  const index_t first = (piece - plane * parts) * chunk;
  const index_t last = exists ? min(first + chunk, extent) : first;

  lanes run = IDENTITY;
  lanes total = IDENTITY;
  index_t row = first + rank;
  for (int round = 1; row + (UNROLL - 1) * TEAM < last; row += UNROLL * TEAM, ++round) {
#pragma unroll
    for (int k = 0; k < UNROLL; ++k) run = COMBINE(run, load(plane, row + k * TEAM, column));
    if (round % 8 == 0) {
      SETTLE(total, run);
    }
  }
#pragma unroll 1
  for (; row < last; row += TEAM) run = COMBINE(run, load(plane, row, column));

  const lanes ours =
      team_reduce(COMBINE(total, run), shared + LOCAL_RANK % ACROSS, rank, TEAM, ACROSS);
  if (exists && rank == 0) store(piece, column, ours);
}
