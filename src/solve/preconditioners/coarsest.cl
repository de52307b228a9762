// One step of Gauss-Jordan inversion of the coarsest matrix, with an item for each element. A pivot
// that has vanished clears its row and column, which suits the constant of a Neumann problem.
__kernel void eliminate_pivot(const int count, __global const T* before, const int size,
                              const int k, __global const T* diagonal, const T_real tolerance,
                              __global T* after) {
  ITEM(place);
  const int i = place / size, j = place % size;
  const T pivot = before[k * size + k];
  const T inverse =
      abs_T(pivot) > tolerance * abs_T(diagonal[k]) ? divide_T(from_real(1), pivot) : (T)0;
  const T upper = j == k ? inverse : multiply_T(inverse, before[k * size + j]);
  after[place] =
      i == k ? upper : (j == k ? (T)0 : before[place]) - multiply_T(before[i * size + k], upper);
}
