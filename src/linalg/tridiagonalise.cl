// x - conj(a) b. A column can be pure cancellation, and must still come out the same wherever it is
// computed, so the compiler gets no choice of what to fuse.
static inline T less_conj_times(const T x, const T a, const T b) {
#if T_IS_COMPLEX
  return fma((T)(-a.y, a.y), b.yx, fma(-a.xx, b, x));
#else
  return fma(-a, b, x);
#endif
}

#define UPDATED(element, v_i, w_i, v_c, w_c) \
  less_conj_times(less_conj_times(element, w_c, v_i), v_c, w_i)

// Step j of the Householder reduction of a Hermitian matrix. Step j - 1 has left its vector v, in
// column j of `vectors`, and the image p = tau A v. This one subtracts v w^H + w v^H, where
// w = p + shift v, and in the same pass multiplies by the next vector. Every work-group derives
// that vector from column j for itself, and takes SHARE of the later columns.
KERNEL tridiagonalise(BLOCK(a), BLOCK(vectors), BLOCK(inverse_taus), BLOCK(images),
                      BLOCK_OF(T_real, bands), const int j, const int groups) {
  __local T shift_space[SUM_SPACE(1)], space[SUM_SPACE(SHARE + 1)];
  const long batch = BATCH(groups);
  const int n = a.rows;
  const int left = j + 1 + PART(groups) * SHARE;
  const bool leads = RANK == 0 && PART(groups) == 0;
  __global const T* v = COLUMN(vectors, j);
  __global const T* p = COLUMN(images, j & 1);
  __global const T* pivot_column = COLUMN(a, j);

  const T tau = divide_T(ONE, AT(inverse_taus, j, 0));
  T overlap = ZERO;
  VECTORISED_OR("unroll 4")
  SHARED_LOOP(i, j, n) overlap += conj_times(p[i], v[i]);
  overlap = team_sum(overlap, shift_space);
  const T_real shift = -real_T(times(tau, overlap)) / 2;

#define W(i) fma((T)shift, v[i], p[i])
#define X(i) UPDATED(pivot_column[i], v[i], W(i), v_j, w_j)
  const T v_j = v[j], w_j = W(j);
  if (leads) AT(bands, j, 0) = real_T(X(j));
  if (leads && j + 1 == n) AT(bands, j, 1) = 0;
  if (j + 1 == n) return;

  const T head = X(j + 1);
  T v_own[SHARE], w_own[SHARE], sums[SHARE + 1];
  __global T* own[SHARE];  // Past the last column, that one is repeated.
  UNROLLED for (int s = 0; s < SHARE; ++s) {
    const int column = min(left + s, n - 1);
    own[s] = COLUMN(a, column);
    v_own[s] = v[column];
    w_own[s] = W(column);
    sums[s] = ZERO;
  }
  sums[SHARE] = ZERO;
  VECTORISED SHARED_LOOP(i, j + 1, n) {
    const T v_i = v[i], w_i = W(i);
    const T updated = X(i), x = i == j + 1 ? ZERO : updated;
    T row[SHARE];
    UNROLLED for (int s = 0; s < SHARE; ++s) row[s] = own[s][i];
    UNROLLED for (int s = 0; s < SHARE; ++s) {
      row[s] = UPDATED(row[s], v_i, w_i, v_own[s], w_own[s]);
      own[s][i] = row[s];
      sums[s] += conj_times(x, row[s]);
    }
    sums[SHARE] += from_real(squared(x));
  }
  team_sums(sums, SHARE + 1, space);

  const reflector h = reflector_for(head, real_T(sums[SHARE]));
  SHARED_LOOP(c, left, min(left + SHARE, n)) {
    T tails = ZERO;
    UNROLLED for (int s = 0; s < SHARE; ++s) tails = c == left + s ? sums[s] : tails;
    AT(images, c, ~j & 1) = conj_T(weight_for(h, AT(a, j + 1, c), tails));
    AT(vectors, c, j + 1) = c == j + 1 ? h.head : times(X(c), h.scale);
  }
  if (leads) {
    AT(bands, j, 1) = h.beta;
    AT(inverse_taus, j + 1, 0) = divide_T(ONE, h.tau);
  }
}
