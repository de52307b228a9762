// Each work-group makes one tile of the merge of a pair of runs.
KERNEL {
  DECLARE_TILE();
  __local index_t splits[2];
  BEGIN();
  const int rank = LOCAL_RANK;
  const index_t row = (index_t)get_group_id(0) / tiles_in_row;
  const index_t tile = (index_t)get_group_id(0) % tiles_in_row;
  const index_t pair = tile / tiles_in_pair;
  const index_t source = row * row_length + pair * 2 * run;
  const index_t pair_end = min(2 * run, row_length - pair * 2 * run);
  const index_t pair_middle = min(run, pair_end);
  const index_t from = tile % tiles_in_pair * TILE;
  const int end = min(min(pair_end, kept) - from, (index_t)TILE);
  if (rank < 2) {
    const index_t taken = from + rank * end;
#define PAIR_KEY(place) key_at(source + (place))
    FIND_SPLIT(index_t, PAIR_KEY, pair_middle, pair_end, taken)
    splits[rank] = split;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const int middle = splits[1] - splits[0];
  const index_t left = source + splits[0];
  const index_t right = source + pair_middle + from - splits[1];
#define SOURCE_OF(item) (((item) < middle ? left : right) + (item))
#pragma unroll
  for (int k = 0; k < ITEMS; ++k)
    keys[k * GROUP_SIZE + rank] = key_at(SOURCE_OF(min(k * GROUP_SIZE + rank, end - 1)));
  barrier(CLK_LOCAL_MEM_FENCE);

  KEY mine[ITEMS];
  int places[ITEMS];
  if (rank * ITEMS < end) merge(keys, middle, end, rank * ITEMS, mine, places);
  publish(keys, order, rank * ITEMS, end - rank * ITEMS, mine, places);
  const index_t target = row * kept_length + pair * kept + from;
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const int item = k * GROUP_SIZE + rank;
    if (item < end) put(target + item, keys[item], origin_at(SOURCE_OF(order[item]), 0));
  }
}
