// Row `i` of A B is the rows of B that row `i` of A names, weighted and merged. A's rows have at
// most WAYS entries here, so one work-item keeps a cursor for each in registers.
#define WAYS 8
#define EXHAUSTED INT_MAX

// Returns the length of the merged row, and writes the row if there is a place for it.
static inline __attribute__((always_inline)) int merge_row(
    const int start, const int end, __global const int* a_indices, __global const T* a_values,
    __global const int* b_offsets, __global const int* b_indices, __global const T* b_values,
    const bool writes, __global int* indices, __global T* values) {
  int cursors[WAYS], ends[WAYS], heads[WAYS];
  T weights[WAYS];
#pragma unroll
  for (int k = 0; k < WAYS; ++k) {
    cursors[k] = ends[k] = 0;
    weights[k] = (T)0;
    if (start + k < end) {
      cursors[k] = b_offsets[a_indices[start + k]];
      ends[k] = b_offsets[a_indices[start + k] + 1];
      if (writes) weights[k] = a_values[start + k];
    }
    heads[k] = cursors[k] < ends[k] ? b_indices[cursors[k]] : EXHAUSTED;
  }
  for (int length = 0;; ++length) {
    int column = EXHAUSTED;
#pragma unroll
    for (int k = 0; k < WAYS; ++k) column = min(column, heads[k]);
    if (column == EXHAUSTED) return length;
    T sum = (T)0;
#pragma unroll
    for (int k = 0; k < WAYS; ++k) {
      if (heads[k] != column) continue;
      if (writes) sum += multiply_T(weights[k], b_values[cursors[k]]);
      heads[k] = ++cursors[k] < ends[k] ? b_indices[cursors[k]] : EXHAUSTED;
    }
    if (writes) {
      indices[length] = column;
      values[length] = sum;
    }
  }
}

// Length number 0 is zero, so that the running sums are the offsets.
__kernel void count_merged(const int count, __global const int* a_offsets,
                           __global const int* a_indices, __global const int* b_offsets,
                           __global const int* b_indices, __global int* lengths) {
  ITEM(number);
  lengths[number] = merge_row(a_offsets[max(number - 1, 0)], a_offsets[number], a_indices, 0,
                              b_offsets, b_indices, 0, false, 0, 0);
}

__kernel void fill_merged(const int count, __global const int* a_offsets,
                          __global const int* a_indices, __global const T* a_values,
                          __global const int* b_offsets, __global const int* b_indices,
                          __global const T* b_values, __global const int* offsets,
                          __global int* restrict indices, __global T* restrict values) {
  ITEM(row);
  merge_row(a_offsets[row], a_offsets[row + 1], a_indices, a_values, b_offsets, b_indices, b_values,
            true, indices + offsets[row], values + offsets[row]);
}

// Cuts the rows of a matrix into pieces of WAYS entries; `first_pieces` tells where each begins.
__kernel void cut_rows(const int count, __global const int* offsets, const int rows,
                       __global const int* first_pieces, __global int* piece_offsets) {
  ITEM(piece);
  const int row = piece + 1 < count ? row_of_entry(first_pieces, rows, piece) : rows;
  piece_offsets[piece] = offsets[row] + (piece - first_pieces[row]) * WAYS;
}
