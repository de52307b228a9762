#include "linalg/svd.hpp"

#include <algorithm>
#include <cmath>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/linalg.hpp"
#include "claret/reduce.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/eigh.hpp"
#include "linalg/householder.hpp"
#include "linalg/row_reduction.hpp"
#include "linalg/small/small.hpp"

namespace claret {
namespace detail {
namespace {

// One step maps each singular value x to x (a + b x^2) / (1 + c x^2). These weights do the most for
// values from `least` to 1 (Nakatsukasa, Bai and Gygi, 2010).
struct halley_weights {
  explicit halley_weights(double least) {
    const double square = least * least;
    const double d = std::cbrt(4 * (1 - square) / (square * square));
    const double root = std::sqrt(1 + d);
    a = root + (std::sqrt(8 - (4 * d) + (8 * (2 - square) / (square * root))) / 2);
    b = (a - 1) * (a - 1) / 4;
    c = a + b - 1;
  }

  double operator()(double x) const { return x * (a + b * x * x) / (1 + c * x * x); }

  double a, b, c;
};

// Stable for any weights.
void step_by_qr(const block& x, const halley_weights& w) {
  const std::int64_t n = x.rows();
  const block stacked = x.similar(2 * n, n);
  assign(stacked.row_range(0, n), x, {.factor = std::sqrt(w.c)});
  assign(stacked.row_range(n, n), x, {.factor = 0, .diagonal = 1});
  const block q = householder_qr(stacked, n).q.matrix(n);
  assign_product(x, q.row_range(0, n), q.row_range(n, n).adjoint(),
                 {.factor = (w.a - w.b / w.c) / std::sqrt(w.c), .keep = w.b / w.c});
}

// Cheaper, and stable once `I + c X^H X` is well-conditioned.
void step_by_cholesky(const block& x, const halley_weights& w) {
  const block gram = x.similar(x.rows(), x.rows());
  assign_product(gram, x.adjoint(), x, {.factor = w.c, .diagonal = 1});
  flaws none(gram);
  const block solved = copy_of(x.adjoint());
  solve_cholesky(cholesky_of(gram, none), solved);
  assign(x, solved.adjoint(), {.factor = w.a - (w.b / w.c), .keep = w.b / w.c});
}

// The normalised `a`, divided by a bound of its 2-norm that is at most n^(1/8) times too large.
block within_unit_ball(const block& a) {
  const block gram = product_of(a.adjoint(), a);
  const expr factors = power(maximum(frobenius_norms(product_of(gram, gram)), 1), -0.25);
  const block x = copy_of(a);
  scale_columns(x.as_one_column(), block::reading(astype(factors, a.dtype())));
  return x;
}

// The same seeded random unitary matrix for each one of `like`. Each of its reflectors turns an
// axis in a random direction (Stewart, 1980).
block random_unitary(const block& like) {
  const std::int64_t n = like.rows();
  const expr noise = random::normal({n, n}, 1, dtype::f32, like.device()) /
                     sqrt(n - arange(n, dtype::f32, like.device()));
  const block tails = block::reading(astype(noise, like.dtype()));
  const reflectors q = reflectors::allocate(tails, n, n);
  assign(q.vectors, tails, {.diagonal = 1, .portion = portion::strictly_lower});
  const expr vectors = q.vectors.transposed().values({});
  q.couple(block::reading(sum(vectors * vectors, 1, true) / 2));
  return q.matrix(n).repeated(like.batches());
}

// The Hermitian factor of the polar decomposition of a square matrix. Singular values that are too
// small to converge are also below its rounding error.
block polar_modulus(const block& a) {
  constexpr double most_for_cholesky = 100;
  const double epsilon = a.epsilon();
  // The steps need a QR that reveals the rank. After mixing the columns, one without pivots does
  // (Demmel, Dumitriu and Holtz, 2007).
  const block mixing = random_unitary(a);
  const block x = within_unit_ball(product_of(a, mixing));
  for (double least = epsilon / 4; least < 1 - (4 * epsilon);) {
    const halley_weights weights(least);
    (weights.c > most_for_cholesky ? step_by_qr : step_by_cholesky)(x, weights);
    least = weights(least);
  }
  const block product = product_of(mixing, product_of(x.adjoint(), a));
  const block modulus = copy_of(product.adjoint());
  assign(modulus, product, {.factor = 0.5, .keep = 0.5});
  return modulus;
}

singular_system in_one_launch(const block& a, bool is_full, flaws& met) {
  const std::int64_t n = a.columns();
  singular_system system{a.similar(a.rows(), is_full ? a.rows() : n),
                         a.similar(n, 1, real_type(a.dtype())), a.similar(n, n)};
  small_svd(a, met, system.u, system.values, system.v);
  return system;
}

// The right vectors are the eigenvectors of the polar modulus (Nakatsukasa and Higham, 2013). The
// rest comes from the QR factorisation of `a v`, which is unitary whatever the rank.
singular_system of_square(const block& a, bool with_vectors) {
  const std::int64_t n = a.rows();
  if (a.empty()) return {a, a.similar(n, 1, real_type(a.dtype())), a};
  if (is_small(a)) {
    flaws none(a);
    return in_one_launch(a, false, none);
  }
  const std::vector<double> divisors = normalise(a);
  const block v = copy_of(eigensystem_of(polar_modulus(a), true).vectors.mirrored());
  const auto [q, r] = householder_qr(product_of(a, v));

  std::vector<double> values = r.diagonal().download();
  std::vector<double> signs(values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    signs[index] = values[index] < 0 ? -1 : 1;
    values[index] = std::abs(values[index]) * divisors[index / n];
    // Rounding can disorder values that are nearly equal.
    if (index % n != 0) values[index] = std::min(values[index], values[index - 1]);
  }
  if (!with_vectors) return {v, a.real_column(values), v};
  const block u = q.matrix(n);
  scale_columns(u, u.upload(signs, 1, n));
  return {u, a.real_column(values), v};
}

singular_system of_tall(const block& a, singular_vectors wanted) {
  const std::int64_t n = a.columns();
  const bool with_vectors = wanted != singular_vectors::none;
  if (a.rows() == n) return of_square(copy_of(a), with_vectors);

  const bool is_full = wanted == singular_vectors::full;
  row_reduction reduction;
  const auto [q, r] = householder_qr(is_full ? copy_of(a) : reduction.shorten(a));
  singular_system system = of_square(r, with_vectors);
  if (!with_vectors) return system;
  const block u = diagonal_like(a, q.vectors.rows(), is_full ? a.rows() : n, 1);
  assign(u.part(0, 0, n, n), system.u);
  q.apply(u);
  system.u = reduction.expand(u);
  return system;
}

}  // namespace

singular_system singular_system_of(const operand& given, singular_vectors wanted) {
  const bool is_wide = given.matrices.rows() < given.matrices.columns();
  const block a = is_wide ? given.matrices.adjoint() : given.matrices;
  const auto checked = [&] {
    if (!is_small(a)) {
      given.require_finite();
      return of_tall(a, wanted);
    }
    flaws met(a);
    singular_system system = in_one_launch(a, wanted == singular_vectors::full, met);
    given.require_finite(met);
    return system;
  };
  singular_system system = checked();
  if (is_wide) std::swap(system.u, system.v);
  return system;
}

}  // namespace detail

svd_result svd(const expr& a, const svd_options& options) {
  using detail::singular_vectors;
  const detail::operand given("svd", a);
  const auto [u, values, v] = singular_system_of(
      given, options.full_matrices ? singular_vectors::full : singular_vectors::reduced);
  return {u.values(given.batch), given.vectors(values), v.adjoint().values(given.batch)};
}

array svdvals(const expr& a) {
  const detail::operand given("svdvals", a);
  return given.vectors(singular_system_of(given, detail::singular_vectors::none).values);
}

}  // namespace claret
