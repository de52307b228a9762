// `small_solve` for an EXACT shape. Registers need constant indices, so instead of searching for a
// pivot, each better row is swapped in by selection.
#define N ROWS

// Returns whether all pivots pass the test of check_pivots.cl. `origins` gets the row of the matrix
// that each row of the factors came from. The diagonal gets the inverses of the pivots.
static inline bool factor(T lu[N][N], int origins[N]) {
  bool is_sound = true;
  EACH(i, 0, N) origins[i] = i;
  EACH(j, 0, N) {
    EACH(i, j + 1, N) {
      const bool is_better = magnitude(lu[i][j]) > magnitude(lu[j][j]);
      EACH(k, 0, N) {
        const T top = lu[j][k];
        lu[j][k] = is_better ? lu[i][k] : top;
        lu[i][k] = is_better ? top : lu[i][k];
      }
      const int top = origins[j];
      origins[j] = is_better ? origins[i] : top;
      origins[i] = is_better ? top : origins[i];
    }
    T_real noise = 0;
    EACH(k, 0, j) noise += magnitude(LIMIT(EPSILON) * lu[k][j]) * magnitude(lu[j][k]);
    is_sound &= is_finite(lu[j][j]) && magnitude(lu[j][j]) > noise;
    lu[j][j] = divide_T(ONE, lu[j][j]);
    EACH(i, j + 1, N) {
      lu[i][j] = times(lu[i][j], lu[j][j]);
      EACH(k, j + 1, N) lu[i][k] -= times(lu[i][j], lu[j][k]);
    }
  }
  return is_sound;
}

KERNEL small_solve(BLOCK(a), const int batches, FLAWS, BLOCK(b), const int inverts, BLOCK(x)) {
  EACH_MATRIX {
    T lu[N][N];
    int origins[N];
    EACH(i, 0, N) EACH(k, 0, N) lu[i][k] = AT(a, i, k);
    bool is_sound = factor(lu, origins);
    ROLLED for (int side = 0; side < x.columns; ++side) {
      T y[N];
      EACH(i, 0, N) {
        y[i] = inverts ? from_real(origins[i] == side ? 1 : 0) : AT(b, origins[i], side);
        EACH(k, 0, i) y[i] -= times(lu[i][k], y[k]);
      }
      UNROLLED for (int i = N - 1; i >= 0; --i) {
        AT(x, i, side) = y[i] = times(y[i], lu[i][i]);
        EACH(k, 0, i) y[k] -= times(lu[k][i], y[i]);
        is_sound &= is_finite(y[i]);
      }
    }
    if (!is_sound) REPORT(SINGULAR, 0, N);
  }
}
