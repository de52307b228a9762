// One row of the dense diagonal blocks for each work-item. The identity fills up the last block.
__kernel void diagonal_blocks(const int count, const int rows, const int size,
                              __global const int* offsets, __global const int* indices,
                              __global const T* values, __global T* blocks) {
  ITEM(row);
  const int left = row - row % size;
  __global T* elements = blocks + (long)row * size;
  for (int k = 0; k < size; ++k) elements[k] = from_real(row >= rows && left + k == row ? 1 : 0);
  if (row >= rows) return;
  FOR_ENTRIES(entry, row) {
    const int k = indices[entry] - left;
    if (k >= 0 && k < size) elements[k] = values[entry];
  }
}
