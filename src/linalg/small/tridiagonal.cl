// The eigenpairs of a Hermitian matrix, by Householder reduction and the implicit QL method.

// The rotations of columns k and k + 1, from k = last - 1 down to `first`.
typedef struct {
  T_real cosines[ROOM], sines[ROOM];
  int first, last;
  int split;  // The last row of the upper block, if it has split this one.
} sweep;

typedef struct {
  T v[ROOM], image[ROOM];
  T_real links[ROOM];  // What lies below each element of the diagonal.
  sweep sweeps[2];
} tridiagonal_space;

// Reflector j + 1 is made from column j, and has the link as its beta.
INLINE void tridiagonalise(MATRIX(a), SPACE reflector* reflectors, TALLY, SPACE T* v,
                           SPACE T* image, const int n) {
  if (MEMBER == 0) reflectors[0] = reflector_for(ZERO, 0);
  STEPS(j, 1, n) {
    tally_tails(a[j - 1], a, tally, j, n, j - 1, n);
    const reflector h = tallied_reflector(tally, j - 1);
    if (MEMBER == 0) reflectors[j] = h;
    SHARE(c, j, WHOLE_RUNS(n)) {
      v[c] = c == j ? h.head : times(a[j - 1][c], h.scale);
      image[c] = c < n ? conj_T(tallied_weight(h, tally, c)) : ZERO;
    }
    MEET();
    const T_real shift = -real_T(times(h.tau, product_of(image, v, j, n)));
    OWN_COLUMNS(c, j, n) {
      subtract(a[c], conj_T(image[c] + shift * v[c]), v, j, n);
      subtract(a[c], conj_T(v[c]), image, j, n);
    }
    MEET();
  }
}

// The matrix is normalised.
INLINE bool is_negligible(const T_real link, const T_real beside) {
  return !(fabs(link) > LIMIT(EPSILON) / 2 * (fabs(beside) + 0.5f));
}

// Chases a bulge up the first block that is not diagonal yet, with Wilkinson's shift.
INLINE void chase(SPACE T_real* diagonal, SPACE T_real* links, const int n,
                  SPACE const sweep* before, SPACE sweep* made) {
  int first = before->first, last = before->split;
  while (first < n - 1 && is_negligible(links[first], diagonal[first])) ++first;
  if (last <= first) {
    for (last = first; last < n - 1 && !is_negligible(links[last], diagonal[last]);) ++last;
  }
  made->first = first;
  made->last = last;
  if (last == first) return;

  const T_real gap = (diagonal[first + 1] - diagonal[first]) / 2,
               square = links[first] * links[first];
  T_real below = diagonal[last], cosine = 1, sine = 1;
  T_real kept = below - diagonal[first] + square / (gap + copysign(sqrt(gap * gap + square), gap));
  T_real above = diagonal[last - 1], old_link = links[last - 1];
  int split = last;
  for (int k = last - 1; k >= first; --k) {
    const T_real bulge = sine * old_link, link = cosine * old_link, own = above;
    above = diagonal[max(k - 1, 0)], old_link = links[max(k - 1, 0)];  // Early, for a GPU's sake.
    // Far below any rounding error, and enough to keep the square in range.
    kept += copysign((T_real)0x1p-62f, kept);
    const T_real size = kept * kept + bulge * bulge, inverse = rsqrt(size);
    made->cosines[k] = cosine = kept * inverse;
    made->sines[k] = sine = bulge * inverse;
    const T_real mixed = (own - below) * sine + 2 * link * cosine, moved = sine * mixed;
    links[k + 1] = size * inverse;
    diagonal[k + 1] = below + moved;
    split = size < LIMIT(EPSILON) * LIMIT(EPSILON) / 16 ? k + 1 : split;
    below = own - moved;
    kept = cosine * mixed - link;
  }
  diagonal[first] = below;
  links[first] = kept;
  links[last] = 0;
  made->split = split;
}

INLINE void apply_sweep(MATRIX(a), SPACE const sweep* given, const int n) {
  const int first = given->first, last = given->last;
  RUNS(i, 0, n, GROUP - 1 - RANK, GROUP) {
    run_t right = load_run(a[last] + i);
    for (int k = last - 1; k >= first; --k) {
      const T_real cosine = given->cosines[k], sine = given->sines[k];
      const run_t left = load_run(a[k] + i);
      store_run(cosine * right + sine * left, a[k + 1] + i);
      right = cosine * left - sine * right;
    }
    store_run(right, a[first] + i);
  }
}

// Replaces `a` by its eigenvectors. The `values` are in no order.
INLINE void diagonalise(MATRIX(a), SPACE T_real* values, SPACE reflector* reflectors, TALLY,
                        SPACE tridiagonal_space* space, const int n) {
  const int most_sweeps = 30 * n;
  SHARE(i, 0, ROOM) space->v[i] = space->image[i] = ZERO;
  tridiagonalise(a, reflectors, tally, space->v, space->image, n);
  SHARE(j, 0, n) {
    values[j] = real_T(a[j][j]);
    space->links[j] = j + 1 < n ? reflectors[j + 1].beta : 0;
  }
  if (MEMBER == 0) space->sweeps[1].first = space->sweeps[1].last = space->sweeps[1].split = 0;
  expand_reflectors(a, reflectors, tally, n, n, n, 1);

  // The first member finds the next sweep while the last ones apply this one.
  bool is_busy = true;
  ROLLED for (int count = 0; is_busy && count < most_sweeps; ++count) {
    SPACE sweep *next = space->sweeps + count % 2, *found = space->sweeps + 1 - count % 2;
    if (MEMBER == 0) chase(values, space->links, n, found, next);
    apply_sweep(a, found, n);
    MEET();
    is_busy = next->last > next->first;
  }
  MEET();
}
