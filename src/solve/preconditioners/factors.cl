// `scales` bring the diagonal to the size 1, and `shift` takes it further from zero.
__kernel void scale_and_shift(const int count, __global const int* offsets,
                              __global const int* indices, __global const T* values,
                              __global const T_real* scales, const T_real shift,
                              __global T* scaled) {
  ITEM(row);
  FOR_ENTRIES(entry, row) {
    T value = values[entry] * scales[row] * scales[indices[entry]];
    if (indices[entry] == row) value += shift * (abs_T(value) > 0 ? value : from_real(1));
    scaled[entry] = value;
  }
}

// A sound row has no huge entry, and a pivot that is not tiny. With `keeps_sign`, that also has the
// sign of the diagonal. Every test is false for NaN.
__kernel void judge_factors(const int count, __global const int* offsets,
                            __global const int* indices, __global const T* values,
                            __global const T* diagonal, const int keeps_sign, const T_real tiny,
                            const T_real huge, __global T* pivots, __global uchar* is_sound) {
  ITEM(row);
  const T pivot = values[find_entry(offsets, indices, row, row)];
  const T_real along = real_T(diagonal[row]) < 0 ? -real_T(pivot) : real_T(pivot);
  bool sound = (keeps_sign ? along : abs_T(pivot)) > tiny;
  FOR_ENTRIES(entry, row) sound &= abs_T(values[entry]) < huge;
  pivots[row] = pivot;
  is_sound[row] = sound;
}

// Takes the pivots and the scaling out of both triangles.
__kernel void split_factors(const int count, __global const int* offsets,
                            __global const int* indices, __global const T* values,
                            __global const T* pivots, __global const T_real* scales,
                            __global T* triangles, __global uchar* is_lower,
                            __global uchar* is_upper) {
  ITEM(row);
  FOR_ENTRIES(entry, row) {
    const int column = indices[entry], first = min(row, column), last = max(row, column);
    triangles[entry] = divide_T(values[entry], pivots[first]) * (scales[first] / scales[last]);
    is_lower[entry] = column < row;
    is_upper[entry] = column > row;
  }
}
