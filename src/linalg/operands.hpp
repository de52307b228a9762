#pragma once

#include <string>
#include <string_view>

#include "linalg/elementary.hpp"

// Between users' arrays and blocks. `operation` names the caller in errors.
namespace claret::detail {

/// A user's matrices, only for reading, in f32, f64, c64 or c128.
struct operand {
  operand(std::string_view operation, const expr& given);

  static operand square(std::string_view operation, const expr& given);

  /// " of matrix 3" within a batch, and otherwise nothing.
  std::string of_matrix(const place& where) const;

  /// Waits, and refuses NaN and infinity in the matrices.
  void require_finite() const;

  /// The same after a kernel that has looked at every element, in any order, and `met` these flaws.
  void require_finite(const flaws& met) const;

  /// A block of one column as an array of vectors.
  expr vectors(const block& column) const;

  std::string_view operation;
  dims batch;
  block matrices;
};

/// The right-hand sides for some matrices, both broadcast to one batch and promoted to one type.
class right_sides {
 public:
  right_sides(std::string_view operation, const dims& batch, const block& matrices,
              std::int64_t rows, const expr& given);

  /// Only for reading.
  const block& values() const { return values_; }

  /// A factor of the matrices, for this batch and, unless it holds integers, in this type. It may
  /// have several `pieces` for each matrix.
  block matching(const block& factor, std::int64_t pieces = 1) const;

  /// The matrices in the precision of the solution, which their factors must have too.
  operand as_precise(operand given) const;

  /// Waits, and refuses NaN and infinity.
  array solution(const block& x) const;

  /// The same for an `x` that is known to be finite.
  array finite_solution(const block& x) const;

 private:
  std::string_view operation_;
  dims matrix_batch_;
  bool is_vector_;
  dims batch_;
  block values_;
};

}  // namespace claret::detail
