// A launch has either one level or one work-group, so a barrier is enough between levels.
#define SCHEDULE \
  __global const int *order, __global const int *starts, const int first_level, const int end_level
#define FOR_SCHEDULED_ROWS(visit)                                                  \
  for (int level = first_level; level < end_level; ++level) {                      \
    for (uint place = starts[level] + get_global_id(0); place < starts[level + 1]; \
         place += get_global_size(0)) {                                            \
      const int row = order[place];                                                \
      visit;                                                                       \
    }                                                                              \
    barrier(CLK_GLOBAL_MEM_FENCE);                                                 \
  }

// Entry (i, j) of the packed factors is a_ij minus the sum of f_ik f_kj / f_kk over k < i, j.
T elimination_sum(__global const int* offsets, __global const int* indices,
                  __global const T* factors, const int row, const int column) {
  T sum = (T)0;
  for (int left = offsets[row]; indices[left] < min(row, column); ++left) {
    const int k = indices[left];
    const int above = find_entry(offsets, indices, k, column);
    if (above < 0) continue;
    const T pivot = factors[find_entry(offsets, indices, k, k)];
    sum += multiply_T(divide_T(factors[left], pivot), factors[above]);
  }
  return sum;
}

// In place, with each entry after those that it needs.
__kernel void factor_levels(SCHEDULE, __global const int* offsets, __global const int* indices,
                            __global T* factors) {
  FOR_SCHEDULED_ROWS(FOR_ENTRIES(entry, row) {
    factors[entry] -= elimination_sum(offsets, indices, factors, row, indices[entry]);
  });
}

// All entries at once, from the values of the sweep before.
__kernel void sweep_factors(const int count, __global const int* offsets,
                            __global const int* indices, __global const int* rows,
                            __global const T* values, __global const T* before, const T_real weight,
                            __global T* after) {
  ITEM(entry);
  const T wanted =
      values[entry] - elimination_sum(offsets, indices, before, rows[entry], indices[entry]);
  after[entry] = (1 - weight) * before[entry] + weight * wanted;
}

void substitute(__global const int* offsets, __global const int* indices, __global const T* values,
                __global V* x, const int row) {
  V sum = x[row];
  FOR_ENTRIES(entry, row) {
#if T_IS_COMPLEX
    sum -= multiply_V(convert_V(values[entry]), x[indices[entry]]);
#else
    sum -= (V_real)values[entry] * x[indices[entry]];
#endif
  }
  x[row] = sum;
}

__kernel void solve_levels(SCHEDULE, __global const int* offsets, __global const int* indices,
                           __global const T* values, __global V* x, LOOP_STATUS) {
  RETURN_IF_LOOP_ENDED();
  FOR_SCHEDULED_ROWS(substitute(offsets, indices, values, x, row));
}
