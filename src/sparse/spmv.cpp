#include "sparse/spmv.hpp"

#include <algorithm>

#include "claret/creation.hpp"
#include "claret/shape.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {

void define_arithmetic(kernel_writer& kernel, dtype type, int width) {
  function_library& library = kernel.library();
  kernel.define("value_t", library.type(type, width));
  kernel.define("ZERO", library.zero(type, width).text);
  for (const char* name : {"add", "multiply", "where"}) {
    kernel.define(name, library.function(name, type, width));
  }
}

std::int64_t groups_for(const stage& out, std::int64_t tiles, std::int64_t group_size) {
  if (!out.has(role::total) && !out.folds()) return tiles;
  constexpr std::int64_t work_items_per_unit = 2048;
  return std::min(tiles, out.device().compute_units * ceil_div(work_items_per_unit, group_size));
}

}  // namespace detail

namespace {

void require_dense_operand(const expr& x, const sparse_matrix& a, bool is_left) {
  const bool fits = (x.ndim() == 1 || x.ndim() == 2) &&
                    (is_left ? x.shape().back() == a.rows() : x.shape()[0] == a.columns());
  if (fits) return;
  detail::fail("matmul: the shape {} cannot multiply the shape {}",
               to_string(is_left ? x.shape() : a.shape()),
               to_string(is_left ? a.shape() : x.shape()));
}

}  // namespace

expr matmul(const sparse_matrix& a, const expr& x) {
  require_dense_operand(x, a, false);
  const dtype type = is_inexact(x.dtype()) ? promote_types(a.dtype(), x.dtype()) : a.dtype();
  dims shape = x.shape();
  shape[0] = a.rows();
  if (a.nnz() == 0 || x.size() == 0) return zeros(shape, type, a.device());
  if (x.size() > a.columns()) return detail::block_product(a, x, type);
  const auto product =
      a.format() == sparse_format::sliced ? detail::sliced_product : detail::balanced_product;
  return reshape(product(a.state(), ravel(x), type), shape);
}

expr matmul(const expr& x, const sparse_matrix& a) {
  require_dense_operand(x, a, true);
  return transpose(matmul(transpose(a), transpose(x)));
}

}  // namespace claret
