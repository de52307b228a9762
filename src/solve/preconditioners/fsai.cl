#define MOST 16

// The columns left of the diagonal to which a row is coupled most, and then its own. Returns their
// number.
int choose_columns(__global const int* offsets, __global const int* indices,
                   __global const T* values, __global const T_real* scales, const int row,
                   int* columns) {
  T_real sizes[MOST];
  int chosen = 0;
  for (int entry = offsets[row]; indices[entry] < row; ++entry) {
    const T_real size = abs_T(values[entry]) * scales[indices[entry]];
    int place = chosen;
    for (; place > 0 && sizes[place - 1] < size; --place) {
      sizes[place] = sizes[place - 1];
      columns[place] = columns[place - 1];
    }
    sizes[place] = size;
    columns[place] = indices[entry];
    chosen = min(chosen + 1, MOST - 1);
  }
  columns[chosen] = row;
  return chosen + 1;
}

// Row `i` of the unit lower triangle G for which G A is zero in the chosen columns left of the
// diagonal, where it has the pivot. If the small system is singular, it is a row of the identity.
__kernel void invert_rows(const int count, __global const int* offsets, __global const int* indices,
                          __global const T* values, __global const T_real* scales,
                          const T_real tiny, __global T* inverse, __global uchar* keeps,
                          __global T* pivots) {
  ITEM(row);
  int columns[MOST];
  const int size = choose_columns(offsets, indices, values, scales, row, columns), last = size - 1;
  // The transposed block of A, scaled to a unit diagonal.
  T block[MOST][MOST];
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      const int entry = find_entry(offsets, indices, columns[j], columns[i]);
      block[i][j] = entry < 0 ? (T)0 : values[entry] * scales[columns[i]] * scales[columns[j]];
    }
  }
  const T diagonal = block[last][last];
  bool is_sound = true;
  for (int k = 0; k < size; ++k) {
    is_sound &= abs_T(block[k][k]) > tiny;
    for (int i = k + 1; i < size; ++i) {
      const T multiplier = divide_T(block[i][k], block[k][k]);
      for (int j = k + 1; j < size; ++j) block[i][j] -= multiply_T(multiplier, block[k][j]);
    }
  }
  pivots[row] = (is_sound ? block[last][last] : diagonal) / scales[row] / scales[row];
  FOR_ENTRIES(entry, row) {
    keeps[entry] = false;
    inverse[entry] = (T)0;
  }
  // The solution takes the place of the last column.
  for (int i = last - 1; i >= 0 && is_sound; --i) {
    T sum = block[i][last];
    for (int j = i + 1; j < last; ++j) sum += multiply_T(block[i][j], block[j][last]);
    block[i][last] = -divide_T(sum, block[i][i]);
    const int entry = find_entry(offsets, indices, row, columns[i]);
    inverse[entry] = block[i][last] * (scales[columns[i]] / scales[row]);
    keeps[entry] = true;
  }
}
