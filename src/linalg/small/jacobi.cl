// Jacobi's method. It rotates pairs of columns until they are orthogonal (Hestenes, 1958), or for a
// Hermitian matrix, pairs of columns and rows until it is diagonal. Each step takes disjoint pairs,
// as in a round-robin tournament.
#define MOST_SWEEPS 40
#define PAIRS CEIL_DIV(ROOM, 2)

// The Hermitian matrix of a pair: of their elements, or of their columns' products.
typedef struct {
  T off_diagonal;
  T_real first, second;
} coupling;

typedef struct {
  T sine;  // Zero where there is nothing to do.
  T_real cosine;
  T_real first, second;  // What it makes of the coupling.
  int last_busy_sweep;
} rotation;

// With an odd number of columns, one rests in each step.
INLINE int steps_for(const int n) { return n - 1 + n % 2; }

INLINE int2 columns_of(const int pair, const int step, const int n) {
  const int circle = steps_for(n), distance = pair + n % 2;
  const int ahead = step + distance, behind = step - distance;
  const int partner = behind >= 0 ? behind : behind + circle;
  return (int2)(ahead < circle ? ahead : ahead - circle, distance == 0 ? circle : partner);
}

// Over the runs of this member.
INLINE coupling coupling_of(SPACE const T* x, SPACE const T* y, const int m) {
  run_t reals = 0, imaginaries = 0, first = 0, second = 0;
  OWN_RUNS(i, 0, m) {
    const run_t some_x = load_run(x + i), some_y = load_run(y + i);
    reals += some_x * some_y;
    imaginaries += times_i(some_x) * some_y;
    first += some_x * some_x;
    second += some_y * some_y;
  }
  const coupling c = {element_of(sum_of(reals), sum_of(imaginaries)), sum_of(first),
                      sum_of(second)};
  return c;
}

INLINE coupling joined(SPACE const coupling parts[SHARERS][PAIRS], const int pair) {
  coupling c = parts[0][pair];
  UNROLLED for (int k = 1; k < SHARERS; ++k) {
    c.off_diagonal += parts[k][pair].off_diagonal;
    c.first += parts[k][pair].first;
    c.second += parts[k][pair].second;
  }
  return c;
}

// The limits are squares. The matrix is normalised, and after the lift all that matters can be
// squared in single precision. Returns whether the rotation is large enough to disturb others.
INLINE truth find_rotation(const coupling c, const T_real tolerance, const T_real negligible,
                           SPACE rotation* r) {
  const T_real lift = 0x1p35f, slight = LIMIT(EPSILON) / (4 * ROOM);
  const T off_diagonal = c.off_diagonal * lift;
  const T_real size = squared(off_diagonal), first = c.first * lift, second = c.second * lift;
  const truth turns =
      size > max(negligible * lift * (negligible * lift), tolerance * fabs(first * second));
  r->sine = ZERO;
  if (!ANY(turns)) return 0;
  const T_real gap = (second - first) / 2;
  const T_real root = copysign(sqrt(gap * gap + size), gap), adjacent = gap + root;
  const T_real inverse = turns ? copysign(rsqrt(adjacent * adjacent + size), gap) : 0;
  // The same as size / adjacent, without the lift.
  const T_real shift = size * inverse * inverse * root * (2 / lift);
  r->cosine = turns ? adjacent * inverse : 1;
  r->sine = off_diagonal * inverse;
  r->first = c.first - shift;
  r->second = c.second + shift;
  return turns && size > slight * min(gap * gap, fabs(first * second));
}

INLINE void turn_columns(MATRIX(a), const int2 at, const int rows, const rotation r) {
  const T conjugate = conj_T(r.sine);
  OWN_RUNS(i, 0, rows) {
    const run_t x = load_run(a[at.x] + i), y = load_run(a[at.y] + i);
    store_run(r.cosine * x - scaled(y, conjugate), a[at.x] + i);
    store_run(r.cosine * y + scaled(x, r.sine), a[at.y] + i);
  }
}

INLINE void turn_rows(MATRIX(a), const int2 at, const int n, const rotation r) {
  OWN_ROWS(c, 0, n) {
    const T x = a[c][at.x], y = a[c][at.y];
    const T rest = magnitude(r.sine) != 0 ? ZERO : c == at.x ? y : x;
    a[c][at.x] = c == at.x   ? from_real(r.first)
                 : c == at.y ? rest
                             : r.cosine * x - times(r.sine, y);
    a[c][at.y] = c == at.y   ? from_real(r.second)
                 : c == at.x ? rest
                             : r.cosine * y + conj_times(r.sine, x);
  }
}

typedef struct {
  rotation rotations[PAIRS];
  coupling parts[SHARERS][PAIRS];
} jacobi_space;

#define EACH_TURNING(pair) \
  OWN_COLUMNS(pair, 0, pairs) if (ANY(magnitude(rotations[pair].sine) != 0))

// Multiplies `v` by the rotations.
INLINE void rotate_all(MATRIX(a), MATRIX(v), SPACE jacobi_space* space, const int m, const int n,
                       const bool is_hermitian) {
  const int pairs = n / 2;
  const T_real tiny = LIMIT(EPSILON) * LIMIT(EPSILON);
  SPACE rotation* rotations = space->rotations;
  SHARE(pair, 0, pairs) rotations[pair].last_busy_sweep = -1;

  bool is_busy = true;
  ROLLED for (int sweep = 0; is_busy && sweep < MOST_SWEEPS; ++sweep) {
    STEPS(step, 0, steps_for(n)) {
      OWN_COLUMNS(pair, 0, is_hermitian ? 0 : pairs) {
        const int2 at = columns_of(pair, step, n);
        space->parts[SHARER][pair] = coupling_of(a[at.x], a[at.y], m);
      }
      MEET();
      SHARE(pair, 0, pairs) {
        const int2 at = columns_of(pair, step, n);
        coupling c = {a[at.y][at.x], real_T(a[at.x][at.x]), real_T(a[at.y][at.y])};
        if (!is_hermitian) c = joined(space->parts, pair);
        if (ANY(find_rotation(c, is_hermitian ? tiny : tiny * m, is_hermitian ? tiny : tiny * tiny,
                              rotations + pair)))
          rotations[pair].last_busy_sweep = sweep;
      }
      MEET();
      EACH_TURNING(pair) {
        turn_columns(a, columns_of(pair, step, n), m, rotations[pair]);
        turn_columns(v, columns_of(pair, step, n), n, rotations[pair]);
      }
      MEET();
      if (is_hermitian)
        EACH_TURNING(pair) turn_rows(a, columns_of(pair, step, n), n, rotations[pair]);
    }
    is_busy = false;
    EACH(pair, 0, pairs) is_busy |= rotations[pair].last_busy_sweep == sweep;
    MEET();
  }
}
