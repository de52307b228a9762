// The worst that is wrong with each row; the numbers are those of `row_fault`.
__kernel void inspect_rows(const int count, __global const int* offsets,
                           __global const int* indices, const int entries, const int columns,
                           __global int* faults) {
  ITEM(row);
  const int start = offsets[row], end = offsets[row + 1];
  const bool misplaced = start < 0 || start > end || end > entries || (row == 0 && start != 0) ||
                         (row == count - 1 && end != entries);
  int fault = misplaced ? 3 : 0;
  for (int entry = start; entry < end && fault < 2; ++entry) {
    if (entry > start && indices[entry] <= indices[entry - 1]) fault = 1;
    if (indices[entry] < 0 || indices[entry] >= columns) fault = 2;
  }
  faults[row] = fault;
}

__kernel void find_rows(const int count, __global const int* offsets, const int rows,
                        __global int* row_of) {
  ITEM(entry);
  row_of[entry] = row_of_entry(offsets, rows, entry);
}

// For each slice: its longest row, and how far its entries lie from the diagonal. Slice number 0
// stands before the first, so that a running sum of the widths starts at zero.
__kernel void survey_slices(const int count, __global const int* offsets,
                            __global const int* indices, const int rows, const int height,
                            __global int* widths, __global int* reaches) {
  ITEM(number);
  int width = 0, reach = 0;
  for (int row = max(number - 1, 0) * height; row < min(number * height, rows); ++row) {
    const int start = offsets[row], end = offsets[row + 1];
    width = max(width, end - start);
    if (start < end) reach = max(reach, max(row - indices[start], indices[end - 1] - row));
  }
  widths[number] = width;
  reaches[number] = reach;
}

__kernel void find_tile_rows(const int count, __global const int* offsets, const int rows,
                             const long tile_size, __global int* tile_rows) {
  ITEM(tile);
  int low = 0, high = rows;
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if ((long)offsets[middle] + middle < tile * tile_size) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  tile_rows[tile] = low;
}

// The offsets of a CSR matrix, from the row of each entry.
__kernel void find_offsets(const int count, __global const int* row_of, const int entries,
                           __global int* offsets) {
  ITEM(row);
  offsets[row] = lower_bound(row_of, 0, entries, row);
}
