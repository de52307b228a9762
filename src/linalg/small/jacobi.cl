// Jacobi's method, with a work-group for each matrix of up to SIZE rows. It rotates pairs of
// columns until they are orthogonal (Hestenes, 1958), or for a Hermitian matrix, pairs of columns
// and rows until it is diagonal. Each step takes disjoint pairs, as in a round-robin tournament.
#define MOST_SWEEPS 40
#define DOWN (GROUP < 8 ? GROUP : 8)
#define FOR_EACH(outer, outers, inner, inners)                           \
  for (int outer = RANK / DOWN; outer < (outers); outer += GROUP / DOWN) \
    for (int inner = RANK % DOWN; inner < (inners); inner += DOWN)

// The Hermitian matrix of a pair: of their elements, or of their columns' products.
typedef struct {
  T off_diagonal;
  T_real first, second;
} coupling;

typedef struct {
  T sine;  // Zero where there is nothing to do.
  T_real cosine;
  T_real first, second;  // What it makes of the coupling.
  int p, q;
} rotation;

INLINE coupling coupling_of(__local const T* x, __local const T* y, const int n) {
  coupling c = {ZERO, 0, 0};
  for (int i = 0; i < n; ++i) {
    c.off_diagonal += conj_times(x[i], y[i]);
    c.first += squared(x[i]);
    c.second += squared(y[i]);
  }
  return c;
}

// Returns whether the coupling is large enough to need one.
INLINE bool find_rotation(const coupling c, const T_real tolerance, const T_real negligible,
                          __local rotation* r) {
  const T_real size = abs_T(c.off_diagonal);
  if (size <= negligible || size <= tolerance * sqrt(fabs(c.first)) * sqrt(fabs(c.second)))
    return false;
  const T_real gap = (c.second - c.first) / 2;
  const T_real tangent = size / (gap + copysign(hypot(gap, size), gap));
  const T_real cosine = 1 / sqrt(1 + tangent * tangent);
  r->cosine = cosine;
  r->sine = c.off_diagonal / size * (cosine * tangent);
  r->first = c.first - tangent * size;
  r->second = c.second + tangent * size;
  return true;
}

INLINE void turn(__local T* x, __local T* y, const T_real cosine, const T sine) {
  const T old_x = *x, old_y = *y;
  *x = cosine * old_x - conj_times(sine, old_y);
  *y = cosine * old_y + times(sine, old_x);
}

KERNEL jacobi(BLOCK(source), const int is_hermitian, BLOCK(values), BLOCK(vectors)) {
  __local T a[SIZE][SIZE + 1], v[SIZE][SIZE + 1];  // By columns.
  __local rotation rotations[SIZE / 2];
  __local int last_busy_sweep[SIZE / 2];
  __local T_real keys[SIZE];
  const long batch = BATCH(1);
  const int n = source.rows;
  const int pairs = n / 2;
  const int circle = n - 1 + n % 2;  // With an odd number, one column rests in each step.
  const T_real tolerance = LIMIT(EPSILON) * (is_hermitian ? 1 : sqrt((T_real)n));
  const T_real tiny = LIMIT(EPSILON) * LIMIT(EPSILON);
  const T_real negligible = is_hermitian ? tiny : tiny * tiny;

  FOR_EACH(j, n, i, n) {
    a[j][i] = AT(source, i, j);
    v[j][i] = i == j ? ONE : ZERO;
  }
  SHARED_LOOP(pair, 0, pairs) last_busy_sweep[pair] = -1;
  SYNCHRONISE();

  bool is_busy = true;
  for (int sweep = 0; is_busy && sweep < MOST_SWEEPS; ++sweep) {
    for (int step = 0; step < circle; ++step) {
      SHARED_LOOP(pair, 0, pairs) {
        const int distance = pair + n % 2;
        const int p = (step + distance) % circle;
        const int q = distance == 0 ? circle : (step + circle - distance) % circle;
        coupling c = {a[q][p], real_T(a[p][p]), real_T(a[q][q])};
        if (!is_hermitian) c = coupling_of(a[p], a[q], n);
        rotations[pair].p = p;
        rotations[pair].q = q;
        rotations[pair].sine = ZERO;
        if (find_rotation(c, tolerance, negligible, rotations + pair))
          last_busy_sweep[pair] = sweep;
      }
      SYNCHRONISE();
      FOR_EACH(pair, pairs, i, n) {
        const rotation r = rotations[pair];
        if (magnitude(r.sine) == 0) break;
        turn(&a[r.p][i], &a[r.q][i], r.cosine, r.sine);
        turn(&v[r.p][i], &v[r.q][i], r.cosine, r.sine);
      }
      SYNCHRONISE();
      FOR_EACH(pair, is_hermitian ? pairs : 0, j, n) {
        const rotation r = rotations[pair];
        if (magnitude(r.sine) == 0) break;
        turn(&a[j][r.p], &a[j][r.q], r.cosine, conj_T(r.sine));
        if (j != r.p && j != r.q) continue;
        a[j][j] = from_real(j == r.p ? r.first : r.second);
        a[j][r.p + r.q - j] = ZERO;
      }
      SYNCHRONISE();
    }
    is_busy = false;
    for (int pair = 0; pair < pairs; ++pair) is_busy |= last_busy_sweep[pair] >= sweep;
    SYNCHRONISE();
  }

  SHARED_LOOP(j, 0, n) keys[j] = is_hermitian ? real_T(a[j][j]) : coupling_of(a[j], a[j], n).first;
  SYNCHRONISE();
  SHARED_LOOP(j, 0, n) {
    int place = 0;
    for (int k = 0; k < n; ++k) place += keys[k] < keys[j] || (keys[k] == keys[j] && k < j) ? 1 : 0;
    AT(values, place, 0) = from_real(keys[j]);
    for (int i = 0; i < n; ++i) AT(vectors, i, place) = v[j][i];
  }
}
