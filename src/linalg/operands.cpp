#include "linalg/operands.hpp"

#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "dense/matmul.hpp"
#include "graph/node.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

dtype working_type(dtype type, const device& home) {
  if (!home.info().f64) return is_complex(type) ? dtype::c64 : dtype::f32;
  return is_inexact(type) ? promote_types(type, dtype::f32) : dtype::f64;
}

block checked_block(std::string_view operation, const expr& given) {
  constexpr std::int64_t most = 2'000'000'000;  // Kernels count these in 32 bits.
  const dims& shape = given.shape();
  if (shape.size() < 2) fail("{}: the shape {} is not a matrix's", operation, to_string(shape));
  if (given.node()->traced) {
    fail("{} waits for its result, so it cannot run inside compile or iterate", operation);
  }
  const std::int64_t rows = shape[shape.size() - 2];
  const std::int64_t lines = std::max(rows, shape.back());
  if (rows * shape.back() > most ||
      lines > most / std::max<std::int64_t>(batch_of(shape).product(), 1)) {
    fail(
        "{}: the shape {} is too large; the limit is {} elements in a matrix, and as many rows or "
        "columns in a batch",
        operation, to_string(shape), most);
  }
  return block::reading(astype(given, working_type(given.dtype(), given.device())));
}

block checked_right_sides(std::string_view operation, const dims& batch, const block& matrices,
                          std::int64_t rows, const expr& given) {
  const expr columns = given.ndim() == 1 ? expand_dims(given, 1) : given;
  if (given.ndim() == 0 || columns.shape()[columns.ndim() - 2] != rows) {
    fail("{}: the right-hand side has the shape {}, but the matrix has {} rows", operation,
         to_string(given.shape()), rows);
  }
  if (given.device() != matrices.device()) {
    fail("{}: the operands are on two devices, \"{}\" and \"{}\"", operation,
         matrices.device().name(), given.device().name());
  }
  const dtype type = working_type(promote_types(matrices.dtype(), given.dtype()), given.device());
  return checked_block(operation, broadcast_to(astype(columns, type),
                                               with_matrix(batch, rows, columns.shape().back())));
}

}  // namespace

operand::operand(std::string_view operation, const expr& given)
    : operation(operation),
      batch(batch_of(given.shape())),
      matrices(checked_block(operation, given)) {}

operand operand::square(std::string_view operation, const expr& given) {
  const dims& shape = given.shape();
  if (shape.size() < 2 || shape[shape.size() - 2] != shape.back()) {
    fail("{}: the shape {} is not a square matrix's", operation, to_string(shape));
  }
  return {operation, given};
}

std::string operand::of_matrix(const place& where) const {
  return batch.empty() ? "" : fmt::format(" of matrix {}", where.batch);
}

void operand::require_finite() const {
  if (const std::optional<place> flaw = first_not_finite(matrices)) {
    fail("{}: column {}{} holds NaN or infinity", operation, flaw->column, of_matrix(*flaw));
  }
}

void operand::require_finite(const flaws& met) const {
  if (met.wait().not_finite) require_finite();
}

expr operand::vectors(const block& column) const { return squeeze(column.values(batch), -1); }

right_sides::right_sides(std::string_view operation, const dims& batch, const block& matrices,
                         std::int64_t rows, const expr& given)
    : operation_(operation),
      matrix_batch_(batch),
      is_vector_(given.ndim() == 1),
      batch_(broadcast_shapes(operation, batch, batch_of(given.shape()))),
      values_(checked_right_sides(operation, batch_, matrices, rows, given)) {}

block right_sides::matching(const block& factor, std::int64_t pieces) const {
  const dtype type = is_inexact(factor.dtype()) ? values_.dtype() : factor.dtype();
  if (type == factor.dtype() && batch_ == matrix_batch_) return factor;
  const auto with_pieces = [&](dims batch) {
    if (pieces > 1) batch.push_back(pieces);
    return batch;
  };
  const array converted = astype(factor.values(with_pieces(matrix_batch_)), type);
  return block::reading(
      broadcast_to(converted, with_matrix(with_pieces(batch_), factor.rows(), factor.columns())));
}

operand right_sides::as_precise(operand given) const {
  const dtype type = promote_types(given.matrices.dtype(), real_type(values_.dtype()));
  if (type != given.matrices.dtype())
    given.matrices = block::reading(astype(given.matrices.values(given.batch), type));
  return given;
}

array right_sides::solution(const block& x) const {
  if (first_not_finite(x)) {
    fail("{}: {}", operation_,
         first_not_finite(values_) ? "the right-hand side holds NaN or infinity"
                                   : "the solution overflows");
  }
  return finite_solution(x);
}

array right_sides::finite_solution(const block& x) const {
  return is_vector_ ? squeeze(x.values(batch_), -1) : x.values(batch_);
}

}  // namespace claret::detail
