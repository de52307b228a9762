// Work-groups take tiles in turn; neighbouring work-items visit neighbouring vectors.
#define TILE (UNROLL * GROUP_SIZE)

KERNEL {
  BEGIN();
  const index_t vectors = size / WIDTH;
  const index_t rank = get_local_id(0);
  const index_t stride = get_num_groups(0) * TILE;
  index_t tile = get_group_id(0) * TILE;
  for (int round = 1; tile + TILE <= vectors; tile += stride, ++round) {
#pragma unroll
    for (int k = 0; k < UNROLL; ++k) visit_vector((tile + k * GROUP_SIZE + rank) * WIDTH);
    if (round % 16 == 0) settle();
  }
#pragma unroll 1
  for (index_t vector = tile + rank; vector < vectors; vector += GROUP_SIZE) {
    visit_vector(vector * WIDTH);
  }
  if (get_global_id(0) < size % WIDTH) visit(vectors * WIDTH + get_global_id(0));
  END();
}
