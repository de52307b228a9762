#include "claret/matmul.hpp"

#include <array>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "dense/matmul.hpp"
#include "graph/elementwise.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {
namespace {

// With a single row or column each element is read once, which is what reductions are built for.
expr with_vector(expr a, expr b, dtype type) {
  const bool is_row = b.shape().back() > 1;
  expr& vector = is_row ? a : b;
  dims turned = vector.shape();
  std::swap(turned.end()[-1], turned.end()[-2]);
  vector = reshape(std::move(vector), turned);
  const dtype wide = arithmetic_type(type);
  expr terms = astype(std::move(a), wide) * astype(std::move(b), wide);
  return astype(claret::sum(std::move(terms), is_row ? -2 : -1), type);
}

}  // namespace

dims batch_of(const dims& shape) {
  return std::ranges::subrange(shape.begin(), shape.end() - std::min(shape.size(), 2));
}

dims with_matrix(dims batch, std::int64_t rows, std::int64_t columns) {
  batch.push_back(rows);
  batch.push_back(columns);
  return batch;
}

expr matmul_with(expr a, expr b, const std::optional<tiling>& forced, f16_arithmetic arithmetic) {
  const dims left = a.shape();
  const dims right = b.shape();
  const auto refuse = [&](std::string_view cause) {
    fail("matmul: the shapes {} and {} do not multiply: {}", to_string(left), to_string(right),
         cause);
  };
  if (left.empty() || right.empty()) refuse("use * for a single number");
  const std::int64_t rows = left.size() > 1 ? left[left.size() - 2] : 1;
  const std::int64_t columns = right.size() > 1 ? right.back() : 1;
  const std::int64_t depth = left.back();
  if (right[std::max(right.size() - 2, 0)] != depth) refuse("their inner dimensions differ");

  const dims batch =
      broadcast_shapes("matmul, before the last two axes", batch_of(left), batch_of(right));
  dims shape = batch;
  if (left.size() > 1) shape.push_back(rows);
  if (right.size() > 1) shape.push_back(columns);

  const dtype type = common_type(std::array{a.node(), b.node()});
  a = reshape(astype(std::move(a), type), with_matrix(batch_of(left), rows, depth));
  b = reshape(astype(std::move(b), type), with_matrix(batch_of(right), depth, columns));
  if (depth == 0 || checked_size(shape) == 0) return zeros(shape, type, a.device());
  if (depth == 1) return reshape(std::move(a) * std::move(b), shape);

  product_size size{batch.product(), rows, columns, depth};
  if (batch_of(right).product() == 1) {
    // A stack of matrices times one matrix is one tall product.
    size = {1, size.batches * rows, columns, depth};
  } else if (columns == 1 && batch_of(left).product() == 1) {
    // So is one matrix times a stack of vectors, if transposed.
    return reshape(matmul_with(reshape(std::move(b), {size.batches, depth}),
                               transpose(reshape(std::move(a), {rows, depth})), forced, arithmetic),
                   shape);
  } else {
    a = broadcast_to(std::move(a), with_matrix(batch, rows, depth));
    b = broadcast_to(std::move(b), with_matrix(batch, depth, columns));
  }
  if (!forced && (size.rows == 1 || columns == 1)) {
    return reshape(with_vector(std::move(a), std::move(b), type), shape);
  }
  return expr(
      make_product(std::move(a).node(), std::move(b).node(), size, shape, forced, arithmetic));
}

}  // namespace detail

expr matmul(expr a, expr b, f16_arithmetic arithmetic) {
  return detail::matmul_with(std::move(a), std::move(b), {}, arithmetic);
}

expr outer(expr a, expr b) {
  const dims column{a.size(), 1};
  const dims row{1, b.size()};
  return reshape(std::move(a), column) * reshape(std::move(b), row);
}

}  // namespace claret
