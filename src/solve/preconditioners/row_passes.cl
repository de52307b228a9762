// The bits of `traits` are those of `row_trait`.
__kernel void survey_rows(const int count, __global const int* offsets, __global const int* indices,
                          __global const T* values, __global T* diagonal, __global T_real* spreads,
                          __global uchar* traits) {
  ITEM(row);
  T own = (T)0;
  T_real others = 0;
  bool is_finite = true;
  FOR_ENTRIES(entry, row) {
    const T_real size = abs_T(values[entry]);
    is_finite &= isfinite(size) != 0;
    if (indices[entry] == row) {
      own = values[entry];
    } else {
      others += size;
    }
  }
  const T_real size = abs_T(own);
  diagonal[row] = own;
  spreads[row] = size == 0 ? others : others / size;
  traits[row] = !is_finite | (size == 0) << 1 | (real_T(own) <= 0) << 2 | (real_T(own) >= 0) << 3;
}
