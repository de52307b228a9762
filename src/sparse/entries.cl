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
  const int row = row_of_entry(offsets, rows, entry);
  const int mirror = find_entry(offsets, indices, indices[entry], row);
  const T across = mirror < 0 ? (T)0 : conj_T(values[mirror]);
  matches[entry] = abs_T(values[entry] - across) <= tolerance * abs_T(across);
}

// Run `k` lasts from `starts[k]` to the next, and `order` tells where its values lie.
__kernel void sum_runs(const int count, __global const long* starts, const int total,
                       __global const int* order, __global const T* values, __global T* sums) {
  ITEM(run);
  const int end = run + 1 < count ? starts[run + 1] : total;
  T sum = values[order[starts[run]]];
  for (int place = starts[run] + 1; place < end; ++place) sum += values[order[place]];
  sums[run] = sum;
}

__kernel void place_entries(const int count, __global const int* offsets,
                            __global const int* indices, __global const T* values, const int rows,
                            const long columns, __global T* elements) {
  ITEM(entry);
  elements[row_of_entry(offsets, rows, entry) * columns + indices[entry]] = values[entry];
}

// The terms are divided by the largest, so that their powers stay in range.
__kernel void find_row_norms(const int count, __global const int* offsets, __global const T* values,
                             const T_real order, __global T_real* norms) {
  ITEM(row);
  const int start = offsets[row], end = offsets[row + 1];
  T_real largest = 0, sum = 0;
  for (int entry = start; entry < end; ++entry) {
    const T_real size = abs_T(values[entry]);
    largest = size > largest || isnan(size) ? size : largest;
    sum += size;
  }
  if (order == 1 || isinf(order) || largest == 0 || !isfinite(largest)) {
    norms[row] = order == 1 ? sum : largest;
    return;
  }
  sum = 0;
  for (int entry = start; entry < end; ++entry) {
    const T_real share = abs_T(values[entry]) / largest;
    sum += order == 2 ? share * share : powr(share, order);
  }
  norms[row] = largest * (order == 2 ? sqrt(sum) : powr(sum, 1 / order));
}
