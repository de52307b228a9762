#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "claret/shape.hpp"
#include "solve/krylov.hpp"
#include "solve/preconditioners/aggregation.hpp"
#include "solve/preconditioners/coarsest.cl.hpp"
#include "solve/preconditioners/kinds.hpp"
#include "solve/preconditioners/relaxation.hpp"
#include "sparse/matrix_state.hpp"

// Algebraic multigrid by smoothed aggregation (Vanek, Mandel and Brezina, 1996).
namespace claret::detail {
namespace {

constexpr std::int64_t most_dense_rows = 200;
constexpr double jacobi_damping = 1.4;  // Over the spectral radius.

struct level {
  relaxation smooth;
  sparse_matrix restriction;
  sparse_matrix prolongation;
};

struct hierarchy {
  std::vector<level> levels;
  linear_operator::function solve_coarsest;

  expr cycle(const expr& b, std::size_t depth = 0) const {
    if (depth == levels.size()) return solve_coarsest(b);
    const auto& [smooth, restriction, prolongation] = levels[depth];
    const expr x = smooth(b);
    const expr correction = cycle(matmul(restriction, b - matmul(smooth.a, x)), depth + 1);
    return smooth(b, x + matmul(prolongation, correction));
  }
};

linear_operator::function dense_solver(const sparse_matrix& a, const array& diagonal) {
  const double tolerance = least_pivot(a.dtype());
  const item_kernel eliminate = row_kernel(a, coarsest_cl, "eliminate_pivot");
  array inverse = a.to_dense();
  for (std::int64_t k = 0; k < a.rows(); ++k) {
    array next;
    eliminate(inverse.size(), inverse, a.rows(), k, diagonal, tolerance,
              out(next, a.shape(), a.dtype()));
    inverse = std::move(next);
  }
  return [inverse](const expr& b) { return sum(inverse * b, 1); };
}

// Chebyshev's longer steps would amplify the complex eigenvalues of other matrices.
std::vector<double> smoothing_weights(double bound, bool is_hermitian) {
  constexpr int steps = 2;
  return is_hermitian ? chebyshev_weights(steps, bound / 5, bound)
                      : std::vector(steps, jacobi_damping / bound);
}

// Any prolongation is a valid one, and products read values that single precision holds in half
// the time. Where smoothing would make the coarse matrix dense, as around hubs, it is left out.
sparse_matrix smoothed(const sparse_matrix& aggregates, const sparse_matrix& jacobi,
                       const sparse_matrix& a) {
  constexpr std::int64_t most_terms_per_entry = 16;
  const sparse_matrix p = matmul(jacobi, aggregates);
  const auto terms = sum(take(row_lengths(p.offsets()), a.indices())).item<std::int64_t>();
  if (terms > most_terms_per_entry * a.nnz()) return aggregates;
  return p.with_values(astype(astype(p.values(), single_precision(p.dtype())), p.dtype()));
}

// Adds the level of `a` and returns the next matrix, or ends the hierarchy.
std::optional<sparse_matrix> coarsen(const sparse_matrix& a, bool is_hermitian, hierarchy& made) {
  const diagonal_survey survey(a);
  if (made.levels.empty()) survey.require_full("amg");
  if (a.rows() <= most_dense_rows) {
    made.solve_coarsest = dense_solver(a, survey.diagonal);
    return std::nullopt;
  }
  const double bound = spectral_bound(a, survey);
  const relaxation smooth{a, safe_reciprocal(survey.diagonal),
                          smoothing_weights(bound, is_hermitian)};
  const sparse_matrix jacobi = filtered_jacobi(a, survey.diagonal, jacobi_damping / bound);
  const sparse_matrix aggregates = aggregates_of(jacobi);
  if (aggregates.columns() == 0 || 4 * aggregates.columns() > 3 * a.rows()) {
    made.solve_coarsest = smooth;
    return std::nullopt;
  }

  const sparse_matrix p = smoothed(aggregates, jacobi, a);
  // The prolongation of a flow leans downstream, and its adjoint would make the coarse matrix
  // unstable.
  const sparse_matrix r = adjoint_of(is_hermitian ? p : aggregates);
  made.levels.push_back({smooth, r, p});
  return matmul(r, matmul(a, p));
}

}  // namespace

linear_operator make_amg(const sparse_matrix& a, const preconditioner_options& /*options*/) {
  const bool is_hermitian = a.is_hermitian();
  const auto made = std::make_shared<hierarchy>();
  for (std::optional next = a; next;) next = coarsen(*next, is_hermitian, *made);
  return {a.shape(), [made](const expr& r) { return made->cycle(r); }};
}

}  // namespace claret::detail
