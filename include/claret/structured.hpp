#pragma once

#include <cstdint>

#include "claret/linear_operator.hpp"

// Matrices that a vector or two define, as in `scipy.linalg`, but as operators with adjoints. None
// is ever stored, and all but the last are applied in O(n log n).
namespace claret {

/// Each column is the one before it, rolled down by one.
linear_operator circulant(const expr& column);

/// Constant along its diagonals. `row[0]` is ignored; without a row, the matrix is Hermitian.
linear_operator toeplitz(const expr& column);
linear_operator toeplitz(const expr& column, const expr& row);

/// Constant along its anti-diagonals. `last_row[0]` is ignored.
linear_operator hankel(const expr& column, const expr& last_row);

/// Element (i, j) is `points[i]` to the power of j, so a product evaluates a polynomial.
linear_operator vandermonde(const expr& points, std::int64_t columns);

}  // namespace claret
