// A + B has the entries of A, and the new ones of B. An entry's place is the number of both kinds
// that come before it, so no work-item needs another. Each takes a run, and searches for its start.
#define FOR_RUN(i, size) for (int i = first; i < min(first + RUN, size); ++i)

// An entry of B gets twice the number of entries of A before it, plus one if A has it too. These
// keys ascend. Key number 0 is no entry's, so that the running count of new ones starts at zero.
__kernel void locate_entries(const int count, const int rows, __global const int* a_offsets,
                             __global const int* a_indices, __global const int* b_offsets,
                             __global const int* b_indices, __global uint* restrict keys) {
  ITEM(number);
  const int first = number * RUN, b_size = b_offsets[rows];
  if (number == 0) keys[0] = 1;
  if (first >= b_size) return;
  int row = row_of_entry(b_offsets, rows, first);
  int place = lower_bound(a_indices, a_offsets[row], a_offsets[row + 1], b_indices[first]);
  FOR_RUN(entry, b_size) {
    if (b_offsets[row + 1] <= entry) {
      row = later_row(b_offsets, rows, row, entry);
      place = a_offsets[row];
    }
    const int column = b_indices[entry], end = a_offsets[row + 1];
    while (place < end && a_indices[place] < column) ++place;
    keys[entry + 1] = 2u * place + (place < end && a_indices[place] == column);
  }
}

__kernel void place_sums(const int count, const int rows, __global const int* a_offsets,
                         __global const int* a_indices, __global const int* b_offsets,
                         __global const int* b_indices, __global const T* a_values,
                         __global const T* b_values, __global const uint* keys,
                         __global const int* new_before, __global int* restrict offsets,
                         __global int* restrict indices, __global T* restrict values) {
  ITEM(number);
  const int first = number * RUN, a_size = a_offsets[rows], b_size = b_offsets[rows];
  ++keys;
  FOR_RUN(row, rows + 1) offsets[row] = a_offsets[row] + new_before[b_offsets[row]];
  FOR_RUN(entry, b_size) {
    if (keys[entry] % 2 != 0) continue;
    const int place = keys[entry] / 2 + new_before[entry];
    indices[place] = b_indices[entry];
    values[place] = b_values[entry];
  }
  int other = 0, high = b_size;
  BISECT(other, high, middle, keys[middle] <= 2u * first);
  FOR_RUN(entry, a_size) {
    while (other < b_size && keys[other] <= 2u * entry) ++other;
    const int place = entry + new_before[other];
    const bool is_shared = other < b_size && keys[other] == 2u * entry + 1;
    indices[place] = a_indices[entry];
    values[place] = is_shared ? a_values[entry] + b_values[other] : a_values[entry];
    other += is_shared;
  }
}
