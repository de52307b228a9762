#pragma once

#include <optional>
#include <vector>

#include "claret/sparse.hpp"
#include "solve/preconditioners/rows.hpp"

namespace claret::detail {

/// Steps `x += weight * D^-1 (b - A x)`, each one launch. The weights choose the polynomial in
/// `D^-1 A` by which they multiply the error.
struct relaxation {
  sparse_matrix a;
  array inverse_diagonal;
  std::vector<double> weights;

  /// From `start`, or from zero, which saves one product.
  expr operator()(const expr& b, std::optional<expr> start = {}) const;
};

/// About the spectral radius of `D^-1 A`, and rather more than less.
double spectral_bound(const sparse_matrix& a, const diagonal_survey& survey);

/// The weights that damp the eigenvalues from `low` to `high` most in this many steps.
std::vector<double> chebyshev_weights(int steps, double low, double high);

}  // namespace claret::detail
