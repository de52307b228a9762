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
