#include "solve/preconditioners/relaxation.hpp"

#include <cmath>
#include <numbers>

#include "solve/krylov.hpp"
#include "solve/preconditioners/kinds.hpp"

namespace claret::detail {

expr relaxation::operator()(const expr& b, std::optional<expr> start) const {
  for (const double weight : weights) {
    const expr step = weight * inverse_diagonal;
    start = start ? *start + step * (b - matmul(a, *start)) : step * b;
  }
  return start.value_or(b);
}

// The power method comes within a few percent from below. It runs in the norm that the diagonal
// gives, in which `D^-1 A` is Hermitian if `A` is.
double spectral_bound(const sparse_matrix& a, const diagonal_survey& survey) {
  constexpr int steps = 16;
  constexpr double margin = 1.1;
  const array inverse = safe_reciprocal(survey.diagonal);
  const dtype real = real_type(a.dtype());
  auto [v, length] =
      eval(astype((random::uniform({a.rows()}, 1, real, a.device()) - 0.5) * sqrt(abs(inverse)),
                  a.dtype()),
           full({}, std::sqrt(static_cast<double>(a.rows())), real, a.device()));
  for (int step = 0; step < steps; ++step) {
    const expr w = inverse * matmul(a, v) * (1 / length);
    std::tie(v, length) = eval(w, sqrt(sum(square(abs(w)) * abs(survey.diagonal))));
  }
  const double estimate = margin * length.item<double>();
  const double certain = 1 + survey.spread;
  // The eigenvalues have the mean 1.
  return estimate < certain ? std::max(estimate, 1.0) : certain;
}

// The reciprocals of the roots. Taking them from both ends in turn keeps the iterates small.
std::vector<double> chebyshev_weights(int steps, double low, double high) {
  std::vector<double> weights;
  for (int step = 0; step < steps; ++step) {
    const int root = step % 2 == 0 ? step / 2 : steps - 1 - (step / 2);
    const double place = std::cos(std::numbers::pi * (root + 0.5) / steps);
    weights.push_back(2 / (high + low + ((high - low) * place)));
  }
  return weights;
}

// Johnson, Micchelli and Paul (1983). The polynomial is positive from minus infinity up to the
// bound, and the Krylov method deals with the eigenvalues that lie below its interval.
linear_operator make_chebyshev(const sparse_matrix& a, const preconditioner_options& options) {
  diagonal_survey survey(a);
  survey.require_full("chebyshev");
  if (options.positive_definite) survey.diagonal = abs(survey.diagonal);
  const int steps = options.degree + 1;
  const double high = spectral_bound(a, survey);
  const double low = std::max(high / (4 * steps * steps), 1 - survey.spread);
  return {a.shape(), relaxation{a, safe_reciprocal(survey.diagonal),
                                chebyshev_weights(steps, std::min(low, high), high)}};
}

}  // namespace claret::detail
