// The worst that is wrong with row `i` and with entry `i`; the numbers are those of `csr_fault`.
__kernel void inspect_csr(const int count, __global const int* offsets, const int rows,
                          __global const int* indices, const int entries, const int columns,
                          __global uchar* faults) {
  ITEM(i);
  int fault = 0;
  if (i < entries) {
    const bool falls = i > 0 && indices[i] <= indices[i - 1];
    if (falls && offsets[lower_bound(offsets, 0, rows, i)] != i) fault = 1;
    if (indices[i] < 0 || indices[i] >= columns) fault = 2;
  }
  if (i < rows) {
    const int start = offsets[i], end = offsets[i + 1];
    if (start > end || (i == 0 && start != 0) || (i == rows - 1 && end != entries)) fault = 3;
  }
  faults[i] = fault;
}

// Each item is a run of entries, of which few need a search.
__kernel void find_rows(const int count, __global const int* offsets, const int rows, const int run,
                        __global int* row_of) {
  ITEM(number);
  const int first = number * run, end = first + min(run, offsets[rows] - first);
  int row = row_of_entry(offsets, rows, first);
  for (int entry = first; entry < end; ++entry) {
    if (offsets[row + 1] <= entry) row = later_row(offsets, rows, row, entry);
    row_of[entry] = row;
  }
}

// For each slice: its longest row, and how far its entries lie from the diagonal. Slice number 0
// stands before the first, so that a running sum of the widths starts at zero.
__kernel void survey_slices(const int count, __global const int* offsets,
                            __global const int* indices, const int rows, const int height,
                            __global int* widths, __global int* reaches) {
  ITEM(number);
  int width = 0, reach = 0;
  const int last_entry = offsets[rows] - 1,
            end_row = last_entry < 0 ? 0 : min(number * height, rows);
  // No branches, so that the loads of several rows are in flight at once.
#pragma unroll 8
  for (int row = max(number - 1, 0) * height; row < end_row; ++row) {
    const int start = offsets[row], end = offsets[row + 1];
    const int left = indices[min(start, last_entry)], right = indices[max(end - 1, 0)];
    width = max(width, end - start);
    reach = max(reach, start < end ? max(row - left, right - row) : 0);
  }
  widths[number] = width;
  reaches[number] = reach;
}

__kernel void find_tile_rows(const int count, __global const int* offsets, const int rows,
                             const long tile_size, __global int* tile_rows) {
  ITEM(tile);
  int low = 0, high = rows;
  BISECT(low, high, middle, (long)offsets[middle] + middle < tile * tile_size);
  tile_rows[tile] = low;
}

// The offsets of a CSR matrix, from the row of each entry.
__kernel void find_offsets(const int count, __global const int* row_of, const int entries,
                           __global int* offsets) {
  ITEM(row);
  offsets[row] = lower_bound(row_of, 0, entries, row);
}

// `ends` has the running count of kept entries. Item `i` serves entry `i` and offset `i`.
__kernel void keep_places(const int count, __global const int* offsets, const int rows,
                          __global const int* indices, const int entries, __global const int* ends,
                          __global int* kept_offsets, __global int* kept_indices) {
  ITEM(i);
  if (i <= rows) kept_offsets[i] = sum_before(ends, offsets[i]);
  if (i < entries && ends[i] > sum_before(ends, i)) kept_indices[ends[i] - 1] = indices[i];
}

// Cuts the rows of a matrix into pieces of one length; `first_pieces` tells where each begins.
__kernel void cut_rows(const int count, __global const int* offsets, const int rows,
                       __global const int* first_pieces, const int length,
                       __global int* piece_offsets) {
  ITEM(piece);
  const int row = piece + 1 < count ? row_of_entry(first_pieces, rows, piece) : rows;
  piece_offsets[piece] = offsets[row] + (piece - first_pieces[row]) * length;
}
