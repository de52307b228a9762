// Moves one number for each entry from CSR order into the slots of a sliced layout, as a U. With
// `relative`, the row is taken from it. There is a work-item for each row of each whole slice.
// `diagonals` is read only with HAS_DIAGONALS.
__kernel void slice_rows(const int count, __global const int* offsets, const int rows,
                         __global const int* indices, __global const int* slice_starts,
                         const int height, __global const int* diagonals, __global const T* numbers,
                         const int relative, const int padding, __global U* slots) {
  ITEM(row);
  int entry = offsets[min(row, rows)];
  const int end = offsets[min(row + 1, rows)];
  const int first = slice_starts[row / height], last = slice_starts[row / height + 1];
  const bool lines_up = HAS_DIAGONALS && first < last && diagonals[first] != SCATTERED;
  for (long column = first; column < last; ++column) {
    const bool is_taken = entry < end && (!lines_up || indices[entry] - row == diagonals[column]);
    const T number = is_taken ? numbers[entry++] - (T)(relative * row) : (T)padding;
#if T_IS_COMPLEX
    slots[column * height + row % height] = (U)((U_real)number.x, (U_real)number.y);
#else
    slots[column * height + row % height] = (U)number;
#endif
  }
}
