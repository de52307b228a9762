__kernel void find_diagonal(const int count, __global const int* offsets,
                            __global const int* indices, __global const T* values,
                            __global T* diagonal) {
  ITEM(row);
  const int entry = find_entry(offsets, indices, row, row);
  diagonal[row] = entry < 0 ? (T)0 : values[entry];
}

// Whether each entry is the conjugate of the one across the diagonal, within a relative tolerance.
__kernel void match_mirrors(const int count, __global const int* offsets,
                            __global const int* indices, __global const T* values, const int rows,
                            const T_real tolerance, __global uchar* matches) {
  ITEM(entry);
  const int row = lower_bound(offsets, 0, rows, entry + 1) - 1;
  const int mirror = find_entry(offsets, indices, indices[entry], row);
  const T across = mirror < 0 ? (T)0 : conj_T(values[mirror]);
  matches[entry] = abs_T(values[entry] - across) <= tolerance * abs_T(across);
}
