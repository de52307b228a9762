#pragma once

#include <functional>
#include <optional>

#include "claret/sparse.hpp"

namespace claret {

/// A linear map of vectors: a matrix, a preconditioner or any function. Solvers trace it once, as
/// `iterate` does, so it fuses with the work around it.
class linear_operator {
 public:
  using function = std::function<expr(const expr&)>;

  /// What a solver needs to choose and make preconditioners for a square matrix whose rows are
  /// spread over processes.
  struct row_block {
    sparse_matrix matrix;  ///< The entries whose row and column both belong to this process.
    bool is_hermitian;     ///< Whether the whole matrix is.

    /// Turns a preconditioner of `matrix` into one of the whole. All processes call it together.
    std::function<function(function)> couple;
  };

  /// `adjoint` applies the conjugate transpose, which only LSQR needs.
  linear_operator(const dims& shape, function apply, function adjoint = {});
  linear_operator(const sparse_matrix& matrix);

  static linear_operator from_dense(const array& matrix);
  static linear_operator identity(std::int64_t size);

  const dims& shape() const { return shape_; }
  expr operator()(const expr& x) const;
  linear_operator adjoint() const;

  /// The matrix that it was made from, if any. A distributed operator has none.
  const std::optional<sparse_matrix>& matrix() const { return matrix_; }

  /// For vectors that are spread over processes, of which `shape` counts the local elements:
  /// `sum_across` turns an array of local sums into the sums over all the processes.
  linear_operator distributed(function sum_across, std::optional<row_block> block = {}) const;
  const std::optional<row_block>& block() const { return block_; }
  bool is_distributed() const { return static_cast<bool>(sum_across_); }
  expr sum_across(const expr& sums) const { return sum_across_ ? sum_across_(sums) : sums; }

 private:
  dims shape_;
  function apply_;
  function adjoint_;
  function sum_across_;
  std::optional<sparse_matrix> matrix_;
  std::optional<row_block> block_;
};

}  // namespace claret
