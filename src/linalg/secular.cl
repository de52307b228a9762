// The eigenpairs of diag(d) + z z^T, where d ascends strictly and no z is zero. The two are the
// columns of `problem`. Each eigenvalue is held as the nearest d and its offset from that, the
// columns of `roots`, so that its distance from any d is accurate. There is one matrix.
#define batch 0
#define POLE(i) AT(problem, i, 0)
#define Z(i) AT(problem, i, 1)
#define POLE_MINUS_ROOT(i, root) ((POLE(i) - AT(roots, root, 0)) - AT(roots, root, 1))

#if T_BYTES == 8
#define BITS(x) as_long(x)
#define FROM_BITS(bits) as_double(bits)
#else
#define BITS(x) ((long)as_int(x))
#define FROM_BITS(bits) as_float((int)(bits))
#endif

INLINE T secular_function(BLOCK(problem), const T origin, const T offset, __local T* space) {
  T sum = 0;
#pragma unroll 4
  SHARED_LOOP(i, 0, problem.rows) sum += Z(i) * (Z(i) / ((POLE(i) - origin) - offset));
  return 1 + team_sum(sum, space);
}

// A work-group for each root. Bisection over the bits of the offset ends at neighbouring numbers
// after as many steps as there are bits, however near to its pole the root lies.
KERNEL find_roots(BLOCK(problem), BLOCK(roots)) {
  __local T space[SUM_SPACE(1)];
  const int root = get_group_id(0);
  const bool is_last = root + 1 == problem.rows;
  T length_squared = 0;
  SHARED_LOOP(i, 0, problem.rows) length_squared += Z(i) * Z(i);
  length_squared = team_sum(length_squared, space);

  const T reach = is_last ? 2 * length_squared : (POLE(root + 1) - POLE(root)) / 2;
  const T midway = secular_function(problem_memory, problem, POLE(root), reach, space);
  const bool from_left = is_last || midway >= 0;
  const T origin = POLE(from_left ? root : root + 1);
  const T direction = from_left ? 1 : -1;
  long near = BITS(LIMIT(MIN)), far = BITS(reach);
  for (int step = 1; step < 8 * T_BYTES; ++step) {
    const long middle = near + (far - near) / 2;
    const T value =
        secular_function(problem_memory, problem, origin, direction * FROM_BITS(middle), space);
    const bool is_past = direction * value >= 0;
    far = is_past ? middle : far;
    near = is_past ? near : middle;
  }
  if (RANK == 0) {
    AT(roots, root, 0) = origin;
    AT(roots, root, 1) = direction * FROM_BITS(far);
  }
}

// A work-group for each element of the z for which the computed roots are exact. With it, the
// vectors are orthogonal however close the roots are.
KERNEL find_weights(BLOCK(problem), BLOCK(roots), BLOCK(weights)) {
  __local T products[GROUP];
  const int i = get_group_id(0);
  T product = 1;
  SHARED_LOOP(k, 0, problem.rows)
  product *= POLE_MINUS_ROOT(i, k) / (k == i ? -1 : POLE(i) - POLE(k));
  products[RANK] = product;
  SYNCHRONISE();
  if (RANK != 0) return;
  for (int other = 1; other < GROUP; ++other) product *= products[other];
  AT(weights, i, 0) = copysign(sqrt(product), Z(i));
}

// A work-group for each column of `vectors`, in which deflated rows and columns are back in place.
// The table has the row that each column stands for, the root of each row or -1, the row of each
// pole, and the two rows of each rotation.
KERNEL find_vectors(BLOCK(problem), BLOCK(roots), BLOCK(weights), __global const int* table,
                    BLOCK(rotations), BLOCK(vectors)) {
  __local T space[SUM_SPACE(1)];
  __global const int* row_of_pole = table + 2 * vectors.rows;
  __global const int* rotated = row_of_pole + problem.rows;
  __global T* x = COLUMN(vectors, get_group_id(0));
  const int row = table[get_group_id(0)];
  const int root = table[vectors.rows + row];
  const int poles = root < 0 ? 0 : problem.rows;

  SHARED_LOOP(i, 0, vectors.rows) x[i] = root < 0 && i == row ? 1 : 0;
  T length_squared = 0;
  SHARED_LOOP(i, 0, poles) length_squared += squared(AT(weights, i, 0) / POLE_MINUS_ROOT(i, root));
  const T length = sqrt(team_sum(length_squared, space));
  SHARED_LOOP(i, 0, poles)
  x[row_of_pole[i]] = AT(weights, i, 0) / POLE_MINUS_ROOT(i, root) / length;
  SYNCHRONISE();

  for (int k = rotations.columns - 1; k >= 0 && RANK == 0; --k) {
    const T cosine = AT(rotations, 0, k), sine = AT(rotations, 1, k);
    const T deflated = x[rotated[2 * k]], kept = x[rotated[2 * k + 1]];
    x[rotated[2 * k]] = cosine * deflated + sine * kept;
    x[rotated[2 * k + 1]] = cosine * kept - sine * deflated;
  }
}
