#include "sparse/spmv.hpp"

#include <algorithm>

#include "claret/creation.hpp"
#include "runtime/environment.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {

std::int64_t sknob(const char* name, std::int64_t fallback) {
  const std::string text = environment(name);
  return text.empty() ? fallback : std::stoll(text);
}

void define_arithmetic(kernel_writer& kernel, dtype type, int width) {
  function_library& library = kernel.library();
  kernel.define("value_t", library.type(type, width));
  kernel.define("ZERO", library.zero(type, width).text);
  for (const char* name : {"add", "multiply", "where"}) {
    kernel.define(name, library.function(name, type, width));
  }
}

std::int64_t groups_for(const stage& out, std::int64_t tiles, std::int64_t group_size) {
  if (!out.has(role::total) && !out.folds() && sknob("KS_PERSIST", 0) == 0) return tiles;
  const std::int64_t work_items_per_unit = sknob("KS_RESIDENT", 2048);
  return std::min(tiles, out.device().compute_units * ceil_div(work_items_per_unit, group_size));
}

std::int64_t chunks_for(const stage& out, std::int64_t entries) {
  const std::int64_t least_chunk = sknob("KS_CHUNK", 32768);
  return std::clamp<std::int64_t>(entries / least_chunk, 1, 4L * out.device().compute_units);
}

}  // namespace detail

expr matmul(const sparse_matrix& a, const expr& x) {
  if (x.ndim() != 1 || x.shape()[0] != a.columns()) {
    detail::fail("matmul: a sparse matrix of shape {} cannot multiply the shape {}",
                 to_string(a.shape()), to_string(x.shape()));
  }
  const dtype type = is_inexact(x.dtype()) ? promote_types(a.dtype(), x.dtype()) : a.dtype();
  if (a.nnz() == 0) return zeros({a.rows()}, type, a.device());
  return a.format() == sparse_format::sliced ? sliced_product(a.state(), x, type)
                                             : balanced_product(a.state(), x, type);
}

}  // namespace claret
