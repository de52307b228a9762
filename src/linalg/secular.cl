// The eigenpairs of diag(d) + z z^T, where d ascends strictly and no z is zero. The two are the
// first columns of `problem`, and the others hold the rotations of its deflation. Each eigenvalue
// is held as the nearest d and its offset from that, the columns of `roots`, so that its distance
// from any d is accurate. There is a work-group for each row that there was before the deflation.
#define SECULAR BLOCK(problem), __global const int *counts, BLOCK(roots)
#define FIND_OWN(index)                   \
  const long batch = BATCH(problem.rows); \
  const int index = PART(problem.rows), count = counts[2 * batch]
#define POLE(i) COLUMN(problem, 0)[i]
#define Z(i) COLUMN(problem, 1)[i]
#define POLE_MINUS_ROOT(i, root) ((POLE(i) - COLUMN(roots, 0)[root]) - COLUMN(roots, 1)[root])

// The terms of the secular function at a point, and their slopes: of the poles up to the root's
// own, and of those after it.
typedef struct {
  T before, after, before_slope, after_slope;
} terms;

INLINE terms terms_at(BLOCK(problem), const long batch, const int count, const int root,
                      const T origin, const T offset, __local T* space) {
  T sums[4] = {0, 0, 0, 0};
  VECTORISED_OR("unroll 4")
  SHARED_LOOP(i, 0, count) {
    const T ratio = Z(i) / ((POLE(i) - origin) - offset);
    const T before = i <= root ? ratio : 0, after = i <= root ? 0 : ratio;
    sums[0] += Z(i) * before;
    sums[1] += Z(i) * after;
    sums[2] += before * before;
    sums[3] += after * after;
  }
  team_sums(sums, 4, space);
  const terms found = {sums[0], sums[1], sums[2], sums[3]};
  return found;
}

INLINE T value_of(const terms t) { return 1 + t.before + t.after; }

// The step to the root of the function that has only the two nearest poles, at these distances, and
// the same value and slopes (the "middle way" of Li, 1993).
INLINE T step_from(const terms t, const T left, const T right, const bool is_last) {
  const T value = value_of(t), c = value - left * t.before_slope - right * t.after_slope;
  const T a = (left + right) * value - left * right * (t.before_slope + t.after_slope);
  const T b = left * right * value, root = sqrt(fabs(a * a - 4 * b * c));
  return is_last ? left * value / c : a <= 0 ? (a - root) / (2 * c) : 2 * b / (a + root);
}

// Where those steps leave the bracket or take too long, it bisects the
// bits of the offset. That ends at neighbouring numbers, however near to its pole the root lies.
KERNEL find_roots(SECULAR) {
  __local T length_space[SUM_SPACE(1)], space[SUM_SPACE(4)];
  FIND_OWN(root);
  const int most_steps = 16, poles = root < count ? count : 0;
  const bool is_last = root + 1 >= count;
  T length_squared = 0;
  SHARED_LOOP(i, 0, is_last ? poles : 0) length_squared += Z(i) * Z(i);
  length_squared = team_sum(length_squared, length_space);

  const T left = POLE(root), right = POLE(is_last ? root : root + 1);
  const T reach = is_last ? 2 * length_squared : (right - left) / 2;
  const terms midway = terms_at(problem_memory, problem, batch, poles, root, left, reach, space);
  const bool from_left = is_last || value_of(midway) >= 0;
  const T origin = from_left ? left : right, direction = from_left ? 1 : -1;
  long near = AS_BITS(LIMIT(MIN)), far = AS_BITS(reach);
  T offset = direction * reach;
  T step = step_from(midway, -reach, reach, is_last);
  bool is_found = false;
  for (int steps = 0; !is_found; ++steps) {
    long next = AS_BITS(direction * (offset + step));
    if (steps >= most_steps || next <= near || next >= far) next = far - (far - near) / 2;
    offset = direction * AS_REAL(next);
    const terms t = terms_at(problem_memory, problem, batch, poles, root, origin, offset, space);
    const bool is_past = direction * value_of(t) >= 0;
    far = is_past ? next : far;
    near = is_past ? near : next;
    step = step_from(t, (left - origin) - offset, (right - origin) - offset, is_last);
    const T noise = LIMIT(EPSILON) * (1 - t.before + t.after);
    is_found = poles == 0 || far - near <= 1 || (fabs(value_of(t)) <= 2 * noise && isfinite(noise));
  }
  if (RANK == 0) {
    AT(roots, root, 0) = origin;
    AT(roots, root, 1) = offset;
  }
}

// The z for which the computed roots are exact. With it, the vectors are orthogonal however close
// the roots are.
KERNEL find_weights(SECULAR, BLOCK(weights)) {
  __local T products[GROUP];
  FIND_OWN(i);
  T product = 1;
  VECTORISED SHARED_LOOP(k, 0, i < count ? count : 0) {
    product *= POLE_MINUS_ROOT(i, k) / (k == i ? -1 : POLE(i) - POLE(k));
  }
  products[RANK] = product;
  SYNCHRONISE();
  if (RANK != 0) return;
  for (int other = 1; other < GROUP; ++other) product *= products[other];
  COLUMN(weights, 0)[i] = copysign(sqrt(product), Z(i));
}

// In the vectors, deflated rows and columns are back in place. The table has the row that each
// column stands for, the root of each row or -1, the row of each pole, and the two rows of each
// rotation.
KERNEL find_vectors(SECULAR, BLOCK(weights), __global const int* table, BLOCK(halves)) {
  __local T space[SUM_SPACE(1)];
  FIND_OWN(column);
  const int size = problem.rows;
  table += 5 * size * batch;
  __global const int *row_of_pole = table + 2 * size, *rotated = table + 3 * size;
  const int row = table[column], root = table[size + row], poles = root < 0 ? 0 : count;
  __global T* x = COLUMN(halves, column) + batch * halves.batch_stride;
#define X(i) x[(i) < halves.rows ? (i) : (i) - halves.rows + halves.batch_stride]
#define RATIO(i) (COLUMN(weights, 0)[i] / POLE_MINUS_ROOT(i, root))

  SHARED_LOOP(i, 0, halves.rows) x[i] = x[i + halves.batch_stride] = 0;
  T length_squared = 0;
  VECTORISED SHARED_LOOP(i, 0, poles) length_squared += squared(RATIO(i));
  const T scale = 1 / sqrt(team_sum(length_squared, space));
  SHARED_LOOP(i, 0, poles) X(row_of_pole[i]) = RATIO(i) * scale;
  if (RANK == 0 && root < 0) X(row) = 1;
  SYNCHRONISE();

  for (int k = counts[2 * batch + 1] - 1; k >= 0 && RANK == 0; --k) {
    const T cosine = COLUMN(problem, 2)[2 * k], sine = COLUMN(problem, 2)[2 * k + 1];
    const T deflated = X(rotated[2 * k]), kept = X(rotated[2 * k + 1]);
    X(rotated[2 * k]) = cosine * deflated + sine * kept;
    X(rotated[2 * k + 1]) = cosine * kept - sine * deflated;
  }
}
