// Moves one number for each entry from CSR order into the slots of a sliced layout, as a U. With
// `relative`, the row is taken from it. There is a work-item for each row of each whole slice.
__kernel void slice_rows(const int count, __global const int* offsets, const int rows,
                         __global const int* slice_starts, const int height,
                         __global const T* numbers, const int relative, const int padding,
                         __global U* slots) {
  ITEM(row);
  int entry = offsets[min(row, rows)];
  const int end = offsets[min(row + 1, rows)];
  const int slice = row / height;
  for (long column = slice_starts[slice]; column < slice_starts[slice + 1]; ++column, ++entry) {
    const T number = entry < end ? numbers[entry] - (T)(relative * row) : (T)padding;
#if T_IS_COMPLEX
    slots[column * height + row % height] = (U)((U_real)number.x, (U_real)number.y);
#else
    slots[column * height + row % height] = (U)number;
#endif
  }
}
