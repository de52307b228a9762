#pragma once

#include <cstdint>
#include <string_view>

#include "claret/sparse.hpp"
#include "sparse/items.hpp"
#include "sparse/lengths.hpp"

namespace claret::detail {

/// A kernel of a file that builds on `row_common.cl`, for the device and the type of `a`.
item_kernel row_kernel(const sparse_matrix& a, std::string_view source, std::string_view name);

/// What the diagonal of a square matrix tells about it.
struct diagonal_survey {
  /// Waits once. NaN or infinity in the matrix is an `input_error`.
  explicit diagonal_survey(const sparse_matrix& a);

  /// An `input_error` that names the first row with a zero there, if there is one.
  void require_full(std::string_view who) const;

  array diagonal;
  bool has_zero;
  bool is_positive;  ///< Whether all the real parts are.
  bool is_negative;

  /// The most that a row has beside the diagonal, over what it has on it. The eigenvalues of
  /// `D^-1 A` lie within this of 1 (Gershgorin). Rows with a zero diagonal count as if it were 1.
  double spread;
};

/// A smaller pivot, relative to the diagonal of the matrix, is taken for a zero that was rounded.
inline double least_pivot(dtype type) { return real_type(type) == dtype::f64 ? 0x1p-35 : 0x1p-16; }

/// One over each number, and one in place of one over zero.
expr safe_reciprocal(const expr& values);

sparse_matrix adjoint_of(const sparse_matrix& a);

}  // namespace claret::detail
