#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "claret/preconditioner.hpp"

namespace claret::detail {

enum class factorisation : std::uint8_t { lu, cholesky };

/// `(I + lower) D (I + upper)`, with strict triangles.
struct triangular_factors {
  sparse_matrix lower;
  array inverse_pivots;
  sparse_matrix upper;
};

/// Takes a matrix that stores its whole diagonal, and the number of attempts that have failed.
/// Returns `lower D + D + D upper` as one matrix.
using factoriser = std::function<sparse_matrix(const sparse_matrix&, int)>;

/// Factors `a`, scaled to a unit diagonal. While the factors are unsound, it tries again with more
/// and more added to the diagonal (Manteuffel, 1980). Errors name the row and the preconditioner.
triangular_factors factor_with_shifts(std::string_view who, const sparse_matrix& a,
                                      factorisation kind, const preconditioner_options& options,
                                      const factoriser& factor);

/// Applies the inverse of the factors by substitution.
linear_operator substitution(const triangular_factors& factors);

}  // namespace claret::detail
