// The place of each of the keys in ascending order.
INLINE void rank_keys(SPACE const T_real* keys, SPACE int* places, const int n) {
  MEET();
  SHARE(c, 0, n) {
    int place = 0;
    EACH(k, 0, n) place += keys[k] < keys[c] || (keys[k] == keys[c] && k < c) ? 1 : 0;
    places[c] = place;
  }
  MEET();
}

#define WORKSPACE()                     \
  MATRIX(a) ALIGNED;                    \
  MATRIX(v) ALIGNED;                    \
  SPACE rotation rotations[PAIRS];      \
  SPACE coupling parts[SHARERS][PAIRS]; \
  SPACE T_real keys[ROOM];              \
  SPACE int places[ROOM]

// Only the lower triangle is read.
KERNEL small_eigh(BLOCK(source), const int batches, FLAWS, BLOCK_OF(T_real, values),
                  BLOCK(vectors)) {
  WORKSPACE();
  EACH_MATRIX {
    const int n = ROWS_OF(source);
    FILL(a, n, WHOLE_RUNS(n),
         c >= n  ? ZERO
         : i > c ? READ(source, i, c)
         : i < c ? conj_T(READ(source, c, i))
                 : from_real(real_T(AT(source, i, i))));
    find_peaks(a, keys, n, n, batch, first_flaws);
    const T_real divisor = normalise(a, keys, n, n);
    rotate_all(a, v, rotations, parts, n, n, true);
    SHARE(c, 0, n) keys[c] = real_T(a[c][c]);
    rank_keys(keys, places, n);
    SHARE(c, 0, n) AT(values, places[c], 0) = keys[c] * divisor;
    SHARE(i, 0, n) EACH(c, 0, n) AT(vectors, i, places[c]) = v[c][i];
  }
}

// Of a matrix that is not wide. The left vectors come from the QR factorisation of the rotated
// columns, the longest first, and so are orthonormal whatever the rank.
KERNEL small_svd(BLOCK(source), const int batches, FLAWS, BLOCK(left), BLOCK_OF(T_real, values),
                 BLOCK(right)) {
  WORKSPACE();
  SPACE reflector reflectors[ROOM];
  EACH_MATRIX {
    const int m = ROWS_OF(source), n = COLUMNS_OF(source);
    FILL(a, m, n, READ(source, i, c));
    find_peaks(a, keys, m, n, batch, first_flaws);
    const T_real divisor = normalise(a, keys, m, n);
    rotate_all(a, v, rotations, parts, m, n, false);
    // The length of a short column can be in range where its square is not.
    find_peaks(a, keys, m, n, batch, first_flaws);
    normalise_columns(a, keys, m, n);
    SHARE(c, 0, n) keys[c] *= -sqrt(real_T(product_of(a[c], a[c], 0, m)));
    rank_keys(keys, places, n);
    SHARE(c, 0, n) AT(values, places[c], 0) = fabs(keys[c]) * divisor;
    SHARE(i, 0, n) EACH(c, 0, n) AT(right, i, places[c]) = v[c][i];
    MEET();

    SHARE(c, 0, n) EACH(place, EXACT ? 0 : places[c], EXACT ? n : places[c] + 1) {
      // Registers need constant indices, so they try each place.
      EACH(i, 0, WHOLE_RUNS(m)) v[place][i] = place == places[c] ? a[c][i] : v[place][i];
    }
    MEET();
    triangularise(v, reflectors, m, n);
    expand_reflectors(v, reflectors, m, n, left.columns);
    STORE(left, m, min(left.columns, m), c < n && reflectors[c].beta < 0 ? -v[c][i] : v[c][i]);
  }
}
