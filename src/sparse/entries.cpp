#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "claret/sparse.hpp"
#include "runtime/fail.hpp"
#include "sparse/arguments.hpp"
#include "sparse/entries.cl.hpp"
#include "sparse/items.hpp"
#include "sparse/lengths.hpp"
#include "sparse/row_norms.cl.hpp"

// Work on the values of a matrix, which leaves its pattern alone.
namespace claret {

using detail::fail;

sparse_matrix astype(const sparse_matrix& a, dtype type) {
  if (type == a.dtype()) return a;
  if (!is_inexact(type) || type == dtype::f16)
    fail("astype: a sparse matrix is f32, f64, c64 or c128, and cannot be {}", name_of(type));
  return a.with_values(astype(a.values(), type));
}

sparse_matrix conj(const sparse_matrix& a) {
  return is_complex(a.dtype()) ? a.with_values(conj(a.values())) : a;
}

sparse_matrix operator-(const sparse_matrix& a) { return a.with_values(-a.values()); }

sparse_matrix operator*(const expr& factor, const sparse_matrix& a) {
  if (factor.ndim() > 0) {
    fail("a sparse matrix is scaled by a number, not by the shape {}; matmul multiplies matrices",
         to_string(factor.shape()));
  }
  return a.with_values(factor * a.values());
}

sparse_matrix scale_rows(const sparse_matrix& a, const expr& factors) {
  detail::require_list("scale_rows", "factors", factors, a.rows(), a.device());
  return a.with_values(take(factors, a.row_indices()) * a.values());
}

sparse_matrix scale_columns(const sparse_matrix& a, const expr& factors) {
  detail::require_list("scale_columns", "factors", factors, a.columns(), a.device());
  return a.with_values(a.values() * take(factors, a.indices()));
}

array diagonal(const sparse_matrix& a) {
  const dims length{std::min(a.rows(), a.columns())};
  array result;
  detail::item_kernel(a.device(), detail::entries_cl, "find_diagonal", {{"T", a.dtype()}})(
      length[0], a.offsets(), a.indices(), a.values(), out(result, length, a.dtype()));
  return result;
}

array row_norms(const sparse_matrix& a, double order) {
  if (!(order >= 1)) fail("row_norms: the order is {}, but must be 1 or more", order);
  array norms;
  const std::int64_t group = detail::item_kernel::group_size(a.device());
  const std::int64_t team = detail::team_for_rows(a, group);
  detail::item_kernel(a.device(), detail::row_norms_cl, "find_row_norms", {{"T", a.dtype()}},
                      {{"TEAM", team}, {"GROUP", group}})(
      a.rows() * team, a.offsets(), a.values(), order,
      out(norms, {a.rows()}, real_type(a.dtype())));
  return norms;
}

}  // namespace claret
