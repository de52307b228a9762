// Gaussian elimination with partial pivoting, with each N x N matrix in one work-item's registers.
// Those need constant indices, so rows are swapped by selection.
#define EACH(i) UNROLLED for (int i = 0; i < N; ++i)

// Returns whether all pivots pass the test of check_pivots.cl. `origins` gets the row of the matrix
// that each row of the factors came from.
static inline bool factor(T lu[N][N], int origins[N]) {
  bool is_sound = true;
  EACH(i) origins[i] = i;
  EACH(j) {
    EACH(i) {
      const bool is_better = i > j && magnitude(lu[i][j]) > magnitude(lu[j][j]);
      EACH(k) {
        const T top = lu[j][k];
        lu[j][k] = is_better ? lu[i][k] : top;
        lu[i][k] = is_better ? top : lu[i][k];
      }
      const int top = origins[j];
      origins[j] = is_better ? origins[i] : top;
      origins[i] = is_better ? top : origins[i];
    }
    T_real noise = 0;
    EACH(k) if (k < j) noise += magnitude(LIMIT(EPSILON) * lu[k][j]) * magnitude(lu[j][k]);
    is_sound &= is_finite(lu[j][j]) && magnitude(lu[j][j]) > noise;
    const T inverse = divide_T(ONE, lu[j][j]);
    EACH(i) if (i > j) {
      lu[i][j] = times(lu[i][j], inverse);
      EACH(k) if (k > j) lu[i][k] -= times(lu[i][j], lu[j][k]);
    }
  }
  return is_sound;
}

// A work-group takes SHARE matrices. If it `inverts`, the identity stands in for `b`.
KERNEL solve_tiny(BLOCK(a), BLOCK(b), const int inverts, BLOCK(x), const int batches, FLAWS) {
  const int first = get_group_id(0) * SHARE;
  SHARED_LOOP(batch, first, min(first + SHARE, batches)) {
    T lu[N][N];
    int origins[N];
    EACH(i) EACH(k) lu[i][k] = AT(a, i, k);
    bool is_sound = factor(lu, origins);
    ROLLED for (int side = 0; side < x.columns; ++side) {
      T y[N];
      EACH(i) {
        y[i] = inverts ? from_real(origins[i] == side ? 1 : 0) : AT(b, origins[i], side);
        EACH(k) if (k < i) y[i] -= times(lu[i][k], y[k]);
      }
      UNROLLED for (int i = N - 1; i >= 0; --i) {
        EACH(k) if (k > i) y[i] -= times(lu[i][k], y[k]);
        AT(x, i, side) = y[i] = divide_T(y[i], lu[i][i]);
        is_sound &= is_finite(y[i]);
      }
    }
    if (!is_sound) REPORT(SINGULAR, 0, N);
  }
}
