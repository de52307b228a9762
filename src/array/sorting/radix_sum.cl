// Adds up the counts of each row. A work-group takes 16 digits of one pass.
KERNEL {
  __local int sums[16];
  BEGIN();
  const int rank = LOCAL_RANK;
  const index_t total = (index_t)get_group_id(0) * 16 + rank % 16;
  const index_t row = total / (PASSES * DIGITS), digit = total % (PASSES * DIGITS);
  if (rank < 16) sums[rank] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = 0;
#pragma unroll 8
  for (index_t counter = rank / 16; counter < counters; counter += GROUP_SIZE / 16)
    sum += counts[(row * counters + counter) * PASSES * DIGITS + digit];
  atomic_add(sums + rank % 16, sum);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (rank < 16) totals[total] = sums[rank];
}
