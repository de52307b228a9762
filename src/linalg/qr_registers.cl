// Up to STEPS steps of Householder QR, with a work-group for each column from `first` on.
KERNEL qr_steps(LEADS, BLOCK(vectors), BLOCK(inverse_taus)) {
  __local T space[SUM_SPACE(STEPS + 1)];
  __local T top_rows[2][STEPS + 1];
  const long batch = BATCH(panel.columns - first);
  const int column = first + PART(panel.columns - first);
  share_t share;
  LOAD_SHARE(share, column);

  ROLLED for (int j = first; j < min(first + STEPS, column + 1); ++j) {
    __local T* heads = top_rows[j & 1];
    if (RANK == j) FOR_EACH_PLACE(k) heads[k] = share[0][k];
    if (RANK <= j) share[0][0] = ZERO;
    T tails[STEPS + 1];
    FOR_EACH_PLACE(k) {
      tails[k] = ZERO;
      FOR_EACH_ROW(r, row) tails[k] += conj_times(share[r][0], share[r][k]);
    }
    team_sums(tails, STEPS + 1, space);

    const reflector h = reflector_for(heads[0], real_T(tails[0]));
    if (column == j) {
      __global T* v = COLUMN(vectors, j) + RANK;
      FOR_EACH_ROW(r, row)
      if (row < panel.rows) v[r * GROUP] = row == j ? h.head : times(share[r][0], h.scale);
      if (RANK == j) AT(inverse_taus, j, 0) = divide_T(ONE, h.tau);
    }
    T weights[STEPS + 1];
    FOR_EACH_PLACE(k) weights[k] = weight_for(h, heads[k], tails[k]);
    if (RANK == j) share[0][OWN] = column == j ? from_real(h.beta) : heads[OWN] - weights[OWN];
    FOR_EACH_ROW(r, row) {
      const T v = times(share[r][0], h.scale);
      UNROLLED for (int k = 1; k < OWN; ++k) share[r][k - 1] = share[r][k] - times(v, weights[k]);
      share[r][OWN] -= times(v, weights[OWN]);
    }
  }
  STORE_SHARE(share, column);
}
