// A team takes one chunk of one row, in rounds of COUNT vectors for each member.
#define RADIX (TEAM < 16 ? TEAM : 16)
#define PLACE(k) (base + ((k) * TEAM + rank) * WIDTH_vector)

// Without gaps, members whose runs are 16 or 32 apart would all meet in one or two banks.
#define AT(place) ((uint)(place) + (COUNT % 16 == 0 ? (uint)(place) / 32 : 0))

typedef struct {
  lanes vectors[AT(COUNT * TEAM)];
  lanes members[TEAM];
  lanes blocks[TEAM / RADIX];
} team_sums;

// Replaces each vector's total by all that comes before it, and returns all up to the round's end.
INLINE lanes scan_totals(__local team_sums* sums, const int rank, const lanes carry) {
  barrier(CLK_LOCAL_MEM_FENCE);
  lanes mine = IDENTITY;
  for (int k = 0; k < COUNT; ++k) mine = COMBINE(mine, sums->vectors[AT(rank * COUNT + k)]);
  sums->members[rank] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);

  lanes before = IDENTITY;
  for (int k = 0; k < RADIX - 1; ++k) {
    if (k < rank % RADIX) before = COMBINE(before, sums->members[rank / RADIX * RADIX + k]);
  }
  if (rank % RADIX == RADIX - 1) sums->blocks[rank / RADIX] = COMBINE(before, mine);
  barrier(CLK_LOCAL_MEM_FENCE);

  lanes all_blocks = IDENTITY;
  for (int k = 0; k < TEAM / RADIX; ++k) {
    if (k == rank / RADIX) before = COMBINE(all_blocks, before);
    all_blocks = COMBINE(all_blocks, sums->blocks[k]);
  }
  for (int k = 0; k < COUNT; ++k) {
    const lanes own = sums->vectors[AT(rank * COUNT + k)];
    sums->vectors[AT(rank * COUNT + k)] = COMBINE(carry, before);
    before = COMBINE(before, own);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return COMBINE(carry, all_blocks);
}

KERNEL {
  BEGIN();
  __local team_sums teams[GROUP_SIZE / TEAM];
  __local team_sums* const sums = teams + LOCAL_RANK / TEAM;
  const int rank = LOCAL_RANK % TEAM;
  const index_t task = get_group_id(0) * (GROUP_SIZE / TEAM) + LOCAL_RANK / TEAM;
  const index_t row = task / parts;
  const index_t part = task - row * parts;
  const index_t first = part * chunk;
  const index_t last = row < outer ? min(first + chunk, extent) : 0;
  const index_t vector_end = last - last % WIDTH_vector;

  lanes carry = IDENTITY;
  if (part > 0 && row < outer) carry = total_until(row, part - 1, 0);
  // The same number of rounds for all, who share the barriers.
  for (index_t done = 0; done + WIDTH_vector <= chunk; done += COUNT * TEAM * WIDTH_vector) {
    const index_t base = first + done;
    lanes_vector held[COUNT];
#pragma unroll
    for (int k = 0; k < COUNT; ++k) {
      held[k] = IDENTITY_vector;
      if (PLACE(k) < vector_end) held[k] = load_vector(row, PLACE(k));
    }
#pragma unroll
    for (int k = 0; k < COUNT; ++k) {
      held[k] = SCAN_LANES(held[k]);
      sums->vectors[AT(k * TEAM + rank)] = LAST_LANE(held[k]);
    }
    carry = scan_totals(sums, rank, carry);
#pragma unroll
    for (int k = 0; k < COUNT; ++k) {
      const lanes before = sums->vectors[AT(k * TEAM + rank)];
      if (PLACE(k) < vector_end)
        store_vector(row, PLACE(k), COMBINE_vector(SPLAT(before), held[k]));
    }
  }
  if (rank != 0) return;
#pragma unroll 1
  for (index_t i = vector_end; i < last; ++i) {
    carry = COMBINE(carry, load(row, i));
    store(row, i, carry);
  }
}
