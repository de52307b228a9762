// The Householder reflector H = I - tau v v^H for which H^H turns a vector into (beta, 0, ...),
// with a real beta, as in LAPACK. The elements of v are `head`, and `scale` times the vector's
// tail.
typedef struct {
  T_real beta;
  T tau;
  T head;  // One, or zero where nothing needs reflecting.
  T scale;
} reflector;

// The matrix is normalised, so whatever is too small to be squared is also too small to matter.
static inline reflector reflector_for(const T head, T_real tail_squared) {
  const T_real negligible = LIMIT(MIN) / LIMIT(EPSILON);
  const truth has_tail = tail_squared >= negligible;
  const truth reflects = has_tail || imaginary(head) * imaginary(head) >= negligible;
  const T_real beta = -copysign(sqrt(squared(head) + (has_tail ? tail_squared : 0)), real_T(head));
  reflector h;
  h.beta = reflects ? beta : real_T(head);
  h.tau = reflects ? (from_real(beta) - head) / beta : ONE;
  h.head = reflects ? ONE : ZERO;
  h.scale = has_tail ? divide_T(ONE, head - from_real(beta)) : ZERO;
  return h;
}

// The multiple of v that H^H takes from a vector, given its head and the product of the two tails.
static inline T weight_for(const reflector h, const T head, const T tails) {
  return conj_times(h.tau, real_T(h.head) * head + conj_times(h.scale, tails));
}
