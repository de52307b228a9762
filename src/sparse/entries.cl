__kernel void find_diagonal(const int count, __global const int* offsets,
                            __global const int* indices, __global const T* values,
                            __global T* diagonal) {
  ITEM(row);
  const int entry = find_entry(offsets, indices, row, row);
  diagonal[row] = entry < 0 ? (T)0 : values[entry];
}

// Whether each entry is the conjugate of the one across the diagonal, within a relative tolerance.
__kernel void match_mirrors(const int count, __global const int* offsets,
                            __global const int* indices, __global const T* values,
                            __global const int* rows, const T_real tolerance,
                            __global uchar* matches) {
  ITEM(entry);
  const int mirror = find_entry(offsets, indices, indices[entry], rows[entry]);
  const T across = mirror < 0 ? (T)0 : conj_T(values[mirror]);
  matches[entry] = abs_T(values[entry] - across) <= tolerance * abs_T(across);
}

// `ends` has the running count of kept entries.
__kernel void keep_values(const int count, __global const T* values, __global const int* ends,
                          __global T* kept) {
  ITEM(i);
  if (ends[i] > sum_before(ends, i)) kept[ends[i] - 1] = values[i];
}

__kernel void place_entries(const int count, __global const int* offsets,
                            __global const int* indices, __global const T* values, const int rows,
                            const long columns, __global T* elements) {
  ITEM(entry);
  elements[row_of_entry(offsets, rows, entry) * columns + indices[entry]] = values[entry];
}
