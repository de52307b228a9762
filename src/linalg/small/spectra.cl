// The place of each of the keys in ascending order.
INLINE void rank_keys(SPACE const T_real* keys, SPACE whole* places, const int n) {
  MEET();
  SHARE(c, 0, n) {
    whole place = 0;
    EACH(k, 0, n) place = (k < c ? keys[k] <= keys[c] : keys[k] < keys[c]) ? place + 1 : place;
    places[c] = place;
  }
  MEET();
}

// Registers cannot follow the QL method's changing blocks, so they hold to Jacobi's.
#if EXACT
#define METHODS          \
  struct {               \
    jacobi_space jacobi; \
  }
#else
#define METHODS                    \
  union {                          \
    jacobi_space jacobi;           \
    tridiagonal_space tridiagonal; \
  }
#endif

#define WORKSPACE()                 \
  MATRIX(a) ALIGNED;                \
  MATRIX(v) ALIGNED;                \
  TALLY;                            \
  SPACE METHODS space;              \
  SPACE reflector reflectors[ROOM]; \
  SPACE T_real keys[ROOM];          \
  SPACE whole places[ROOM]

// Only the lower triangle is read.
#define HERMITIAN(i, c)                 \
  (i > c   ? READ(source, i, c)         \
   : i < c ? conj_T(READ(source, c, i)) \
           : from_real(real_T(READ(source, i, i))))

KERNEL small_eigh(BLOCK(source), const int batches, FLAWS, BLOCK_OF(real_element, values),
                  BLOCK(vectors)) {
  WORKSPACE();
  EACH_MATRIX {
    const int n = ROWS_OF(source);
    FILL(v, n, n, HERMITIAN(i, c));
    const T_real divisor = normalise(v, tally, keys, n, n, batch, first_flaws);
#if EXACT
    FILL(a, n, n, v[c][i]);
    FILL(v, n, n, i == c ? ONE : ZERO);
    rotate_all(a, v, &space.jacobi, n, n, true);
    EACH(c, 0, n) keys[c] = real_T(a[c][c]);
#else
    diagonalise(v, keys, reflectors, tally, &space.tridiagonal, n);
#endif
    rank_keys(keys, places, n);
    SHARE(c, 0, n) WRITE(values, places[c], 0, keys[c] * divisor);
    OWN_COLUMNS(i, 0, n) OWN_ROWS(c, 0, n) WRITE(vectors, i, places[c], v[c][i]);
  }
}

#if !EXACT
// a = a v.
INLINE void multiply_in_place(MATRIX(a), MATRIX(v), const int m, const int n) {
  STEPS(strip, 0, CEIL_DIV(m, SHARERS * LANES)) {
    const int i = (strip * SHARERS + SHARER) * LANES;
    run_t sums[ROOM / ACROSS];
    OWN_COLUMNS(c, 0, i < m ? n : 0) {
      run_t sum = 0;
      EACH(k, 0, n) sum += scaled(load_run(a[k] + i), v[c][k]);
      sums[GROUP == 1 ? c : 0] = sum;
    }
    MEET();
    OWN_COLUMNS(c, 0, i < m ? n : 0) store_run(sums[GROUP == 1 ? c : 0], a[c] + i);
  }
  MEET();
}
#endif

// Of a matrix that is not wide. The left vectors come from the QR factorisation of the rotated
// columns, the longest first, and so are orthonormal whatever the rank.
KERNEL small_svd(BLOCK(source), const int batches, FLAWS, BLOCK(left),
                 BLOCK_OF(real_element, values), BLOCK(right)) {
  WORKSPACE();
  EACH_MATRIX {
    const int m = ROWS_OF(source), n = COLUMNS_OF(source);
    FILL(a, m, n, READ(source, i, c));
    const T_real divisor = normalise(a, tally, keys, m, n, batch, first_flaws);
#if EXACT
    FILL(v, n, n, i == c ? ONE : ZERO);
#else
    // The eigenvectors of a^H a are inaccurate for small values, but leave little to rotate.
    FILL(v, n, n, product_of(a[i], a[c], 0, m));
    MEET();
    diagonalise(v, keys, reflectors, tally, &space.tridiagonal, n);
    multiply_in_place(a, v, m, n);
#endif
    rotate_all(a, v, &space.jacobi, m, n, false);
    // The length of a short column can be in range where its square is not.
    normalise_columns(a, tally, keys, m, n, batch, first_flaws);
    SHARE(c, 0, n) keys[c] *= -sqrt(real_T(product_of(a[c], a[c], 0, m)));
    rank_keys(keys, places, n);
    SHARE(c, 0, n) WRITE(values, places[c], 0, fabs(keys[c]) * divisor);
    OWN_COLUMNS(i, 0, n) OWN_ROWS(c, 0, n) WRITE(right, i, places[c], v[c][i]);
    MEET();

    OWN_COLUMNS(c, 0, n) EACH_CANDIDATE(place, places[c], 0, n) {
      OWN_ROWS(i, 0, WHOLE_RUNS(m)) v[place][i] = places[c] == place ? a[c][i] : v[place][i];
    }
    MEET();
    triangularise(v, reflectors, tally, m, n, n);
    expand_reflectors(v, reflectors, tally, m, n, left.columns, 0);
    STORE(left, m, min(left.columns, m),
          c >= n                   ? v[c][i]
          : reflectors[c].beta < 0 ? -v[c][i]
                                   : v[c][i]);
  }
}
