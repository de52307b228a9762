// The small least-squares problem of GMRES, for one work-item. `triangle` has a column in each row.
#if T_IS_COMPLEX
#define FROM_REAL(x) (T)(x, 0)
#else
#define FROM_REAL(x) (x)
#endif

// Turns column `count - 1` of the Hessenberg matrix, which is `column` on top of `below`, into a
// column of the triangle, by the rotations so far and a new one. The right side turns with it.
__kernel void add_column(__global const T* restrict column, __global const T_real* restrict below,
                         __global const int* restrict count, const int size,
                         __global T* restrict cosines, __global T_real* restrict sines,
                         __global T* restrict triangle, __global T* restrict right_side,
                         __global T_real* restrict residual, LOOP_STATUS) {
  RETURN_IF_LOOP_ENDED();
  const int k = *count - 1;
  T pivot = column[0];
#ifndef POCL_DEVICE_ADDRESS_BITS  // PoCL 7.1 gets the unrolled loop wrong.
#pragma unroll 8
#endif
  for (int i = 0; i < k; ++i) {
    triangle[k * size + i] = multiply_T(conj_T(cosines[i]), pivot) + sines[i] * column[i + 1];
    pivot = multiply_T(cosines[i], column[i + 1]) - sines[i] * pivot;
  }
  const T_real length = hypot(abs_T(pivot), *below);
  const T cosine = length == 0 ? (T)0 : pivot / length;
  const T_real sine = length == 0 ? 1 : *below / length;
  const T last = right_side[k];
  cosines[k] = cosine;
  sines[k] = sine;
  triangle[k * size + k] = FROM_REAL(length);
  right_side[k] = multiply_T(conj_T(cosine), last);
  right_side[k + 1] = -sine * last;
  *residual = sine * abs_T(last);
}

// Back substitution. A singular triangle leaves out the directions that add nothing.
__kernel void solve_triangle(__global const T* restrict triangle,
                             __global const T* restrict right_side, const int count, const int size,
                             __global T* restrict weights) {
  for (int i = size - 1; i >= 0; --i) {
    T sum = right_side[i];
#pragma unroll 8
    for (int k = i + 1; k < count; ++k) sum -= multiply_T(triangle[k * size + i], weights[k]);
    const T_real diagonal = i < count ? real_T(triangle[i * size + i]) : 0;
    weights[i] = diagonal == 0 ? (T)0 : sum / diagonal;
  }
}
