// |a_ij| / sqrt(|a_ii a_jj|), which scaling the unknowns does not change.
#define COUPLING(entry, row) (abs_T(values[entry]) * scales[row] * scales[indices[entry]])

// It is zero for a row whose diagonal so outweighs the rest that relaxation alone solves it.
__kernel void find_strongest(const int count, __global const int* offsets,
                             __global const int* indices, __global const T* values,
                             __global const T_real* scales, __global T_real* strongest) {
  ITEM(row);
  T_real most = 0, total = 0;
  FOR_ENTRIES(entry, row) {
    if (indices[entry] == row) continue;
    most = fmax(most, COUPLING(entry, row));
    total += abs_T(values[entry]);
  }
  strongest[row] = total * scales[row] * scales[row] < 0.1f ? 0 : most;
}

// A coupling is strong if it is a quarter of the strongest at either of its ends.
__kernel void filter_rows(const int count, __global const int* offsets, __global const int* indices,
                          __global const T* values, __global const T* diagonal,
                          __global const T_real* scales, __global const T_real* strongest,
                          const T_real weight, __global uchar* keeps, __global T* jacobi) {
  ITEM(row);
  T lumped = (T)0;
  FOR_ENTRIES(entry, row) {
    const T_real least = fmin(strongest[row], strongest[indices[entry]]) / 4;
    const bool is_strong = indices[entry] != row && least > 0 && COUPLING(entry, row) >= least;
    keeps[entry] = is_strong || indices[entry] == row;
    if (!is_strong) lumped += values[entry];
  }
  if (abs_T(lumped) < abs_T(diagonal[row]) / 4) lumped = diagonal[row];
  const T factor = abs_T(lumped) > 0 ? divide_T(from_real(-weight), lumped) : (T)0;
  FOR_ENTRIES(entry, row) {
    jacobi[entry] =
        indices[entry] == row ? from_real(1 - weight) : multiply_T(factor, values[entry]);
  }
}

// A row's key is one of these, or else its rank among those that are still undecided.
#define PASSED_OVER 0u
#define ROOT UINT_MAX

// Distinct for all rows, and in no order.
uint rank_of(uint row) {
  row = row * 0x2C1B3C6Du & INT_MAX;
  row = (row ^ row >> 15) * 0x297A2D39u & INT_MAX;
  return (row ^ row >> 14) + 1;
}

// A row without neighbours needs no aggregate.
__kernel void nominate(const int count, __global const int* offsets, __global const int* indices,
                       __global uint* keys, __global uint* nearby) {
  ITEM(row);
  bool has_neighbour = false;
  FOR_ENTRIES(entry, row) has_neighbour |= indices[entry] != row;
  keys[row] = has_neighbour ? rank_of(row) : PASSED_OVER;
  nearby[row] = PASSED_OVER;
}

// The highest key within one step.
__kernel void spread_keys(const int count, __global const int* offsets, __global const int* indices,
                          __global const uint* keys, __global uint* nearby,
                          __global int* unfinished) {
  ITEM(row);
  if (row == 0) *unfinished = 0;
  if (nearby[row] == ROOT) return;
  uint highest = keys[row];
  FOR_ENTRIES(entry, row) highest = max(highest, keys[indices[entry]]);
  nearby[row] = highest;
}

// The highest within two steps becomes a root, and those within two steps of a root never will.
__kernel void decide_keys(const int count, __global const int* offsets, __global const int* indices,
                          __global const uint* nearby, __global uint* keys,
                          __global int* unfinished) {
  ITEM(row);
  const uint key = keys[row];
  if (key == ROOT || key == PASSED_OVER) return;
  uint highest = nearby[row];
  FOR_ENTRIES(entry, row) highest = max(highest, nearby[indices[entry]]);
  if (highest == key || highest == ROOT) {
    keys[row] = highest == key ? ROOT : PASSED_OVER;
  } else {
    *unfinished = 1;
  }
}

// Each root owns itself and its neighbours.
__kernel void claim_neighbours(const int count, __global const int* offsets,
                               __global const int* indices, __global const uint* keys,
                               __global int* owners, __global uchar* is_root) {
  ITEM(row);
  int owner = -1;
  FOR_ENTRIES(entry, row) owner = keys[indices[entry]] == ROOT ? indices[entry] : owner;
  owners[row] = keys[row] == ROOT ? row : owner;
  is_root[row] = keys[row] == ROOT;
}

// The other rows go with the neighbour to which they are coupled most. `roots` has the running
// count of roots, and so numbers the aggregates.
__kernel void number_aggregates(const int count, __global const int* offsets,
                                __global const int* indices, __global const T* values,
                                __global const int* owners, __global const long* roots,
                                __global int* aggregates, __global uchar* belongs) {
  ITEM(row);
  int owner = owners[row];
  if (owner < 0) {
    T_real most = -1;
    FOR_ENTRIES(entry, row) {
      if (owners[indices[entry]] < 0 || abs_T(values[entry]) <= most) continue;
      most = abs_T(values[entry]);
      owner = owners[indices[entry]];
    }
  }
  aggregates[row] = owner < 0 ? 0 : roots[owner] - 1;
  belongs[row] = owner >= 0;
}
