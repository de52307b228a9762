// Puts a tile into the order of one digit in local memory, so that it leaves in runs. Each team of
// 32 ranks its part of the tile, one key for each member at a time.
#define TEAMS (GROUP_SIZE / 32)
#define WINDOW 4  // The tiles that are looked back at together.
#define ITEM(k) (rank / 32 * 32 * ITEMS + (k) * 32 + rank % 32)

// `peers_with` has a bit for each member of the team that holds the same digit.
#if CAN_VOTE
#define READ(notice) (*(volatile __global uint*)(notice))

INLINE uint peers_with(const uint digit, __local uint* room) {
  uint peers = ~0U;
  UNROLLED for (uint bit = 1; bit < DIGITS; bit *= 2) peers &= voting_alike(digit & bit);
  return peers;
}
#else
#define TEAM_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define READ(notice) atomic_or(notice, 0)

INLINE uint peers_with(const uint digit, __local uint* room) {
  room[LOCAL_RANK] = digit;
  TEAM_BARRIER();
  uint peers = 0;
  for (uint other = 0; other < 32; ++other)
    peers |= (uint)(room[LOCAL_RANK / 32 * 32 + other] == digit) << other;
  return peers;
}
#endif

// How often the team has met this digit before, in earlier calls or in earlier members.
INLINE int rank_in_team(const uint digit, __local int* tallies, __local uint* room) {
  const uint own = 1U << LOCAL_RANK % 32, peers = peers_with(digit, room);
  const int before = tallies[digit] + popcount(peers & (own - 1));
  TEAM_BARRIER();
  if (peers / 2 < own) tallies[digit] = before + 1;
  TEAM_BARRIER();
  return before;
}

// How often a digit occurs before `tile`. It waits for tiles that have yet to count.
INLINE uint look_back(__global uint* notices_of_digit, index_t tile) {
  uint sum = 0;
  while (tile > 0) {
    uint seen[WINDOW];
    UNROLLED for (int k = 0; k < WINDOW; ++k) seen[k] =
        READ(notices_of_digit + max(tile - 1 - k, (index_t)0) * DIGITS);
    UNROLLED for (int k = 0; k < WINDOW; ++k) {
      if (seen[k] == 0 || tile == 0) break;
      sum += seen[k] / 4;
      tile = seen[k] & OF_ROW ? 0 : tile - 1;
    }
  }
  return sum;
}

// PoCL 7.1 gets the loops below right only if rolled, and those of `look_back` only if unrolled.
#ifdef POCL_DEVICE_ADDRESS_BITS
#undef UNROLLED
#define UNROLLED ROLLED
#endif

KERNEL {
  __local union {
    int tallies[TEAMS][DIGITS];
    KEY keys[TILE];
    int origins[TILE];
  } shared;
  __local scan_room room;
  __local uint moves[DIGITS];  // From a place in the ordered tile to one in the row.
  __local uint ticket;
  BEGIN();
  const int rank = LOCAL_RANK;
  // Tiles go to work-groups in the order in which they start, so none waits for one that has not.
  // The remainder lets a launch be repeated for timing.
  if (rank == 0) ticket = atomic_inc(tickets + pass) % (uint)get_num_groups(0);
  UNROLLED for (int team = 0; team < TEAMS; ++team) shared.tallies[team][rank] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const index_t row = ticket / tiles, tile = ticket % tiles;
  const index_t source = row * row_length + tile * TILE;
  const int count = min((index_t)TILE, row_length - tile * TILE);
  KEY mine[ITEMS];
  int places[ITEMS];
  UNROLLED for (int k = 0; k < ITEMS; ++k) mine[k] =
      ITEM(k) < count ? key_at(source + ITEM(k)) : ~(KEY)0;
  const int in_row = totals[(row * PASSES + pass) * DIGITS + rank];
  UNROLLED for (int k = 0; k < ITEMS; ++k) places[k] =
      rank_in_team(DIGIT(mine[k], pass), shared.tallies[rank / 32], moves);
  barrier(CLK_LOCAL_MEM_FENCE);

  // For counts, each work-item stands for the digit `rank`.
  __global uint* const notices_of_digit = NOTICES(pass, row) + rank;
  int in_tile = 0;
  UNROLLED for (int team = 0; team < TEAMS; ++team) in_tile += shared.tallies[team][rank];
  atomic_max(notices_of_digit + tile * DIGITS, 4U * in_tile + OF_TILE);
  const int2 lesser = sum_before(&room, (int2)(in_tile, in_row));
  UNROLLED for (int team = 0, start = lesser.x; team < TEAMS; ++team) {
    const int in_team = shared.tallies[team][rank];
    shared.tallies[team][rank] = start;
    start += in_team;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int k = 0; k < ITEMS; ++k) places[k] +=
      shared.tallies[rank / 32][DIGIT(mine[k], pass)];
  barrier(CLK_LOCAL_MEM_FENCE);

  int origins[ITEMS];
  UNROLLED for (int k = 0; k < ITEMS; ++k) {
    shared.keys[places[k]] = mine[k];
    origins[k] = ITEM(k) < count ? origin_at(source + ITEM(k), tile * TILE + ITEM(k)) : 0;
  }
  const uint in_earlier_tiles = look_back(notices_of_digit, tile);
  atomic_max(notices_of_digit + tile * DIGITS, 4 * (in_earlier_tiles + in_tile) + OF_ROW);
  moves[rank] = lesser.y + in_earlier_tiles - lesser.x;
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int k = 0; k < ITEMS; ++k) mine[k] = shared.keys[k * GROUP_SIZE + rank];
#if WITH_ORDER
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int k = 0; k < ITEMS; ++k) shared.origins[places[k]] = origins[k];
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  UNROLLED for (int k = 0; k < ITEMS; ++k) {
    const int item = k * GROUP_SIZE + rank, place = moves[DIGIT(mine[k], pass)] + item;
    // The keys that fill up the last tile land past the end of the row.
    if (place < kept_length) put(row * kept_length + place, mine[k], shared.origins[item]);
  }
}
