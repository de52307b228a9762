// The diagonals of a slice that has none.
#define SCATTERED INT_MIN

#ifndef T
// A slice lies on the diagonals of its longest row if its other rows have entries nowhere else, and
// the diagonals stay inside the matrix for its whole height.
__kernel void find_diagonals(const int count, __global const int* offsets, const int rows,
                             __global const int* indices, const int columns,
                             __global const int* slice_starts, const int height,
                             __global int* diagonals) {
  ITEM(slice);
  const int width = slice_starts[slice + 1] - slice_starts[slice];
  if (width == 0) return;
  __global int* const own = diagonals + slice_starts[slice];
  const int top = slice * height;
  int longest = top;
  while (offsets[longest + 1] - offsets[longest] < width) ++longest;
  for (int k = 0; k < width; ++k) own[k] = indices[offsets[longest] + k] - longest;

  bool fits = own[0] >= -top && own[width - 1] <= columns - height - top;
  for (int row = top; fits && row < min(top + height, rows); ++row) {
    int entry = offsets[row];
    for (int k = 0; k < width && entry < offsets[row + 1]; ++k)
      entry += indices[entry] - row == own[k];
    fits = entry == offsets[row + 1];
  }
  if (!fits) own[0] = SCATTERED;
}
#else
// Moves one number for each entry from CSR order into the slots of a sliced layout, as a U. With
// `relative`, the row is taken from it. There is a work-item for each row of each whole slice.
__kernel void slice_rows(const int count, __global const int* offsets, const int rows,
                         __global const int* indices, __global const int* slice_starts,
                         const int height, const int has_diagonals, __global const int* diagonals,
                         __global const T* numbers, const int relative, const int padding,
                         __global U* slots) {
  ITEM(row);
  int entry = offsets[min(row, rows)];
  const int end = offsets[min(row + 1, rows)];
  const int first = slice_starts[row / height], last = slice_starts[row / height + 1];
  const bool lines_up = has_diagonals && first < last && diagonals[first] != SCATTERED;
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
#endif
