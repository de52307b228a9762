// Sets `norm` to that of `size_at`, for `i` from `start` to `end` in steps. The terms are divided
// by the largest, so that their powers stay in range.
#define FIND_NORM(norm, size_at, start, end, step)                          \
  {                                                                         \
    T_real largest = 0, sum = 0;                                            \
    for (int i = start; i < end; i += step) {                               \
      const T_real size = size_at;                                          \
      largest = size > largest || isnan(size) ? size : largest;             \
      sum += size;                                                          \
    }                                                                       \
    norm = order == 1 ? sum : largest;                                      \
    if (order != 1 && !isinf(order) && largest != 0 && isfinite(largest)) { \
      sum = 0;                                                              \
      for (int i = start; i < end; i += step) {                             \
        const T_real share = size_at / largest;                             \
        sum += order == 2 ? share * share : powr(share, order);             \
      }                                                                     \
      norm *= order == 2 ? sqrt(sum) : powr(sum, 1 / order);                \
    }                                                                       \
  }

// A team shares each row, whose norm is the norm of their norms.
__kernel void find_row_norms(const long count, __global const int* offsets,
                             __global const T* values, const T_real order, __global T_real* norms) {
  const bool has_row = get_global_id(0) < count;
  const int row = has_row ? get_global_id(0) / TEAM : 0, rank = get_local_id(0);
  const int start = offsets[row] + rank % TEAM, end = has_row ? offsets[row + 1] : 0;
  T_real norm;
  FIND_NORM(norm, abs_T(values[i]), start, end, TEAM);
#if TEAM > 1
  __local T_real parts[GROUP];
  parts[rank] = norm;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (rank % TEAM == 0) FIND_NORM(norm, parts[i], rank, rank + TEAM, 1);
#endif
  if (has_row && rank % TEAM == 0) norms[row] = norm;
}
