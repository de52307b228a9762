#include "claret/linear_operator.hpp"

#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/matmul.hpp"
#include "runtime/fail.hpp"

namespace claret {

using detail::fail;

linear_operator::linear_operator(const dims& shape, function apply, function adjoint)
    : shape_(shape), apply_(std::move(apply)), adjoint_(std::move(adjoint)) {
  if (shape.size() != 2 || std::ranges::min(shape) < 0)
    fail("linear_operator: the shape {} is not that of a matrix", to_string(shape));
  if (!apply_) fail("linear_operator: the function is empty");
}

linear_operator::linear_operator(const sparse_matrix& matrix)
    : linear_operator(
          matrix.shape(), [matrix](const expr& x) { return matmul(matrix, x); },
          [matrix](const expr& x) { return conj(matmul(conj(x), matrix)); }) {
  matrix_ = matrix;
}

linear_operator linear_operator::from_dense(const array& matrix) {
  return {matrix.shape(), [matrix](const expr& x) { return matmul(matrix, x); },
          [matrix](const expr& x) { return conj(matmul(conj(x), matrix)); }};
}

linear_operator linear_operator::identity(std::int64_t size) {
  const auto same = [](const expr& x) { return x; };
  return {{size, size}, same, same};
}

expr linear_operator::operator()(const expr& x) const {
  if (x.shape() != dims{shape_[1]}) {
    fail("linear_operator: the shape {} cannot be applied to the shape {}", to_string(shape_),
         to_string(x.shape()));
  }
  expr result = apply_(x);
  if (result.shape() != dims{shape_[0]}) {
    fail("linear_operator: its shape is {}, but its function returns the shape {}",
         to_string(shape_), to_string(result.shape()));
  }
  return result;
}

linear_operator linear_operator::adjoint() const {
  if (!adjoint_) fail("linear_operator: this needs the adjoint, and none was given");
  return linear_operator({shape_[1], shape_[0]}, adjoint_, apply_).distributed(sum_across_);
}

linear_operator linear_operator::distributed(function sum_across,
                                             std::optional<row_block> block) const {
  if (!sum_across) return *this;
  linear_operator result = *this;
  result.sum_across_ = std::move(sum_across);
  result.matrix_.reset();
  result.block_ = std::move(block);
  return result;
}

}  // namespace claret
