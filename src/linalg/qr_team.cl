// This work-item's part of the product of x and y from `first` on.
static inline T own_product(__global const T* x, __global const T* y, const int first,
                            const int end) {
  T sum = ZERO;
  VECTORISED_OR("unroll 4")
  SHARED_LOOP(i, first, end) sum += conj_times(x[i], y[i]);
  return sum;
}

// Householder QR, with a work-group for each panel. R replaces the panel's upper triangle.
KERNEL qr_panel(BLOCK(panel), BLOCK(vectors), BLOCK(inverse_taus)) {
  __local T space[SUM_SPACE(1)];
  const long batch = BATCH(1);
  for (int j = 0; j < panel.columns; ++j) {
    __global T* x = COLUMN(panel, j);
    __global T* v = COLUMN(vectors, j);
    reflector h;
    for (int column = j; column < panel.columns; ++column) {
      __global T* y = COLUMN(panel, column);
      const T head = y[j];
      const T tails = team_sum(own_product(x, y, j + 1, panel.rows), space);
      if (column == j) h = reflector_for(head, real_T(tails));
      const T weight = weight_for(h, head, tails);
      if (RANK == 0) y[j] = column == j ? from_real(h.beta) : head - weight;
      if (column == j) {
        SHARED_LOOP(i, j + 1, panel.rows) v[i] = times(x[i], h.scale);
      } else {
        SHARED_LOOP(i, j + 1, panel.rows) y[i] -= times(v[i], weight);
      }
    }
    if (RANK == 0) {
      v[j] = h.head;
      AT(inverse_taus, j, 0) = divide_T(ONE, h.tau);
    }
    SYNCHRONISE();
  }
}
