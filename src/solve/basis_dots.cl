// A work-group takes BLOCK rows over one chunk of their length. Neighbouring groups take the same
// chunk, so they find `w` in the cache.
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void basis_dots(
    __global const T* restrict basis, const int rows, const long length, const long chunk,
    __global const int* count, __global const T* restrict w, __global T* partials, LOOP_STATUS) {
  RETURN_IF_LOOP_ENDED();
  __local T shared[BLOCK][GROUP];
  const int rank = get_local_id(0);
  const int blocks = (rows + BLOCK - 1) / BLOCK;
  const int first = get_group_id(0) % blocks * BLOCK;
  const long part = get_group_id(0) / blocks;
  const int used = *count - first;

  T sums[BLOCK];
  __global const T* vectors[BLOCK];
#pragma unroll
  for (int k = 0; k < BLOCK; ++k) {
    sums[k] = (T)0;
    vectors[k] = basis + (first + min(k, used - 1)) * length;
  }
  const long end = used > 0 ? min((part + 1) * chunk, length) : 0;
#pragma unroll 2
  for (long i = part * chunk + rank; i < end; i += GROUP) {
#pragma unroll
    for (int k = 0; k < BLOCK; ++k) sums[k] += multiply_T(conj_T(vectors[k][i]), w[i]);
  }

#pragma unroll
  for (int k = 0; k < BLOCK; ++k) shared[k][rank] = sums[k];
  for (int step = used > 0 ? GROUP / 2 : 0; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < BLOCK && rank < step; ++k) shared[k][rank] += shared[k][rank + step];
  }
  for (int k = 0; k < min(BLOCK, rows - first) && rank == 0; ++k) {
    partials[(first + k) * (get_num_groups(0) / blocks) + part] = k < used ? shared[k][0] : (T)0;
  }
}
