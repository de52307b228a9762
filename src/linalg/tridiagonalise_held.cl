// All the steps of tridiagonalise.cl in one launch. Each work-group holds SHARE columns in
// registers. After a step, it mails the image and the next row at those columns to the others, and
// waits for theirs. No word of the mail is written twice, so each shows by itself that it has come.
//
// OpenCL does not promise that the work-groups run at the same time. If one runs out of patience,
// it reports that, and the host takes the steps one by one.
#define PATIENCE (1 << 16)
#define NOT_YET (-1)  // As bits, a NaN that no arithmetic makes.
#define PARTS (T_IS_COMPLEX ? 2 : 1)
#define LETTER(kind, i) (mail + (((batch * n + j) * 2 + (kind)) * n + (i)) * PARTS)
#define FOR_EACH_ROW(r, i) UNROLLED for (int r = 0, i = RANK; r < ITEM_ROWS; ++r, i += GROUP)
#define FOR_EACH_OWN(s) UNROLLED for (int s = 0; s < SHARE; ++s)

static inline void post(volatile __global bits* letter, const T z) {
  letter[0] = AS_BITS(real_T(z));
  if (T_IS_COMPLEX) letter[1] = AS_BITS(imaginary(z));
}

static inline T collect(volatile __global const bits* letter, bool* is_missing) {
  const bits first = letter[0], last = T_IS_COMPLEX ? letter[1] : 0;
  *is_missing |= (first == NOT_YET) | (last == NOT_YET);
#if T_IS_COMPLEX
  return (T)(AS_REAL(first), AS_REAL(last));
#else
  return AS_REAL(first);
#endif
}

KERNEL tridiagonalise_held(BLOCK(a), BLOCK(vectors), BLOCK(inverse_taus), BLOCK(image),
                           BLOCK_OF(T_real, bands), const int groups, volatile __global bits* mail,
                           FLAWS) {
  __local T shift_space[SUM_SPACE(1)], space[SUM_SPACE(SHARE + 1)];
  // At each of the own columns, and then at the pivot's.
  __local T v_at[SHARE + 1], p_at[SHARE + 1], heads[SHARE + 1];
  const long batch = BATCH(groups);
  const int n = a.rows, left = 1 + PART(groups) * SHARE;
  T held[ITEM_ROWS][SHARE], v[ITEM_ROWS], p[ITEM_ROWS], x[ITEM_ROWS];
  FOR_EACH_ROW(r, i) {
    FOR_EACH_OWN(s) held[r][s] = i < n && left + s < n ? AT(a, i, left + s) : ZERO;
    v[r] = i < n ? AT(vectors, i, 0) : ZERO;
    p[r] = i < n ? AT(image, i, 0) : ZERO;
    x[r] = i < n ? AT(a, i, 0) : ZERO;
  }
  T tau = divide_T(ONE, AT(inverse_taus, 0, 0));
  int patience = PATIENCE;

  ROLLED for (int j = 0; j < (left + SHARE < n ? left + SHARE - 1 : n); ++j) {
    const bool leads = j + 1 >= left;
    T overlap = ZERO;
    FOR_EACH_ROW(r, i) {
      overlap += conj_times(p[r], v[r]);
      if (i >= left && i < left + SHARE) v_at[i - left] = v[r], p_at[i - left] = p[r];
      if (i == j) v_at[SHARE] = v[r], p_at[SHARE] = p[r];
    }
    const T_real shift = -real_T(times(tau, team_sum(overlap, shift_space))) / 2;
#define W_AT(s) fma((T)shift, v_at[s], p_at[s])

    T sums[SHARE + 1];
    sums[SHARE] = ZERO;
    FOR_EACH_ROW(r, i) {
      p[r] = fma((T)shift, v[r], p[r]);
      x[r] = UPDATED(x[r], v[r], p[r], v_at[SHARE], W_AT(SHARE));
      if (i == j && leads) AT(bands, j, 0) = real_T(x[r]);
      if (i == j + 1) heads[SHARE] = x[r];
      x[r] = i > j + 1 ? x[r] : ZERO;
      sums[SHARE] += from_real(squared(x[r]));
    }
    FOR_EACH_OWN(s) {
      const T v_own = v_at[s], w_own = W_AT(s);
      sums[s] = ZERO;
      FOR_EACH_ROW(r, i) {
        held[r][s] = UPDATED(held[r][s], v[r], p[r], v_own, w_own);
        sums[s] += conj_times(x[r], held[r][s]);
      }
    }
    FOR_EACH_ROW(r, i) if (i == j + 1) FOR_EACH_OWN(s) heads[s] = held[r][s];
    team_sums(sums, SHARE + 1, space);

    const reflector h = reflector_for(heads[SHARE], real_T(sums[SHARE]));
    if (RANK < SHARE && left + RANK > j && left + RANK < n) {
      T tails = ZERO;
      FOR_EACH_OWN(s) tails = RANK == s ? sums[s] : tails;
      post(LETTER(0, left + RANK), conj_T(weight_for(h, heads[RANK], tails)));
      post(LETTER(1, left + RANK), conj_T(heads[RANK]));
    }
    tau = h.tau;
    FOR_EACH_ROW(r, i) {
      v[r] = i == j + 1 ? h.head : times(x[r], h.scale);
      p[r] = ZERO;
      if (leads && i > j && i < n) AT(vectors, i, j + 1) = v[r];
    }
    if (leads && RANK == GROUP - 1) {
      AT(bands, j, 1) = j + 1 < n ? h.beta : 0;
      if (j + 1 < n) AT(inverse_taus, j + 1, 0) = divide_T(ONE, tau);
    }
    SYNCHRONISE();

    bool is_missing = true;
    for (int tries = 0; is_missing && tries <= patience; ++tries) {
      is_missing = false;
      FOR_EACH_ROW(r, i) if (i > j && i < n) {
        p[r] = collect(LETTER(0, i), &is_missing);
        x[r] = collect(LETTER(1, i), &is_missing);
      }
    }
    patience = is_missing ? 0 : patience;
  }
  if (patience == 0) REPORT(SINGULAR, 0, 1);
}
