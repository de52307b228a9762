// Row `i` of A B is the rows of B that row `i` of A names, weighted and merged. A's rows have at
// most WAYS entries here, so one work-item keeps a cursor for each in registers.
#define EXHAUSTED INT_MAX
#define EACH_WAY UNROLLED for (int k = 0; k < WAYS; ++k)
#define INLINE static inline __attribute__((always_inline))

typedef struct {
  int cursors[WAYS], ends[WAYS], heads[WAYS];
  T weights[WAYS];
} merger;

INLINE void read_head(merger* row, const int k, __global const int* b_indices) {
  row->heads[k] = row->cursors[k] < row->ends[k] ? b_indices[row->cursors[k]] : EXHAUSTED;
}

INLINE void begin(merger* row, const int start, const int end, __global const int* a_indices,
                  __global const int* b_offsets, __global const int* b_indices) {
  EACH_WAY {
    row->cursors[k] = row->ends[k] = 0;
    if (start + k < end) {
      row->cursors[k] = b_offsets[a_indices[start + k]];
      row->ends[k] = b_offsets[a_indices[start + k] + 1];
    }
    read_head(row, k, b_indices);
  }
}

// Returns the next column. With `adds`, its terms are added to `sum`.
INLINE int advance(merger* row, __global const int* b_indices, __global const T* b_values,
                   const bool adds, T* sum) {
  int column = EXHAUSTED;
  EACH_WAY column = min(column, row->heads[k]);
  if (!adds && column == EXHAUSTED) return column;
  EACH_WAY {
    if (row->heads[k] != column) continue;
    if (adds) *sum += multiply_T(row->weights[k], b_values[row->cursors[k]]);
    ++row->cursors[k];
    read_head(row, k, b_indices);
  }
  return column;
}

// Length number 0 is zero, so that the running sums are the offsets.
__kernel void count_merged(const int count, __global const int* a_offsets,
                           __global const int* a_indices, __global const int* b_offsets,
                           __global const int* b_indices, __global int* lengths) {
  ITEM(number);
  merger row;
  begin(&row, a_offsets[max(number - 1, 0)], a_offsets[number], a_indices, b_offsets, b_indices);
  int length = 0;
  while (advance(&row, b_indices, 0, false, 0) != EXHAUSTED) ++length;
  lengths[number] = length;
}

#ifdef RUN
__kernel void fill_merged(const int rows, __global const int* a_offsets,
                          __global const int* a_indices, __global const int* b_offsets,
                          __global const int* b_indices, __global const T* a_values,
                          __global const T* b_values, __global const int* offsets,
                          __global int* restrict indices, __global T* restrict values) {
  const int number = min((int)get_global_id(0), rows), next = min(number + 1, rows);
  const int start = a_offsets[number], end = a_offsets[next];
  const int first = offsets[number], length = offsets[next] - first;
  merger row;
  begin(&row, start, end, a_indices, b_offsets, b_indices);
  EACH_WAY row.weights[k] = start + k < end ? a_values[start + k] : (T)0;

  // Runs of each row go through local memory, so that neighbours store to neighbouring places.
  __local int columns[GROUP][RUN + 1], bounds[GROUP + 1], longest;
  __local T sums[GROUP][RUN + 1];
  const int rank = get_local_id(0);
  if (rank == 0) longest = 0, bounds[0] = first;
  bounds[rank + 1] = first + length;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_max(&longest, length);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int done = 0; done < longest; done += RUN) {
    for (int i = 0; i < min(RUN, length - done); ++i) {
      T sum = (T)0;
      columns[rank][i] = advance(&row, b_indices, b_values, true, &sum);
      sums[rank][i] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int slot = rank; slot < GROUP * RUN; slot += GROUP) {
      const int owner = (uint)slot / RUN, i = (uint)slot % RUN;
      if (done + i >= bounds[owner + 1] - bounds[owner]) continue;
      indices[bounds[owner] + done + i] = columns[owner][i];
      values[bounds[owner] + done + i] = sums[owner][i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
#endif
