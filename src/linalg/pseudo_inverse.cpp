#include "linalg/pseudo_inverse.hpp"

#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "linalg/small/small.hpp"
#include "linalg/svd.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {
namespace {

// Which of the singular values count. They descend along the last axis.
expr significant(const expr& values, const operand& given, const rank_options& options) {
  return values > options.atol + (relative_cutoff(given, options) * values(ellipsis, slice{0, 1}));
}

}  // namespace

double relative_cutoff(const operand& given, const rank_options& options) {
  const block& a = given.matrices;
  const double rtol =
      options.rtol.value_or(static_cast<double>(std::max(a.rows(), a.columns())) * a.epsilon());
  if (rtol >= 0 && options.atol >= 0) return rtol;
  fail("{}: the tolerances must not be negative, but rtol is {} and atol {}", given.operation, rtol,
       options.atol);
}

pseudo_inverse pseudo_inverse_of(const operand& given, const rank_options& options) {
  const singular_system system = singular_system_of(given, singular_vectors::reduced);
  const expr values = system.values.transposed().values(given.batch);
  const expr inverses = where(significant(values, given, options), 1 / values, 0);
  scale_columns(system.v, block::reading(astype(inverses, system.v.dtype())));
  return {system.v, system.u.adjoint()};
}

}  // namespace detail

array pinv(const expr& a, const rank_options& options) {
  const detail::operand given("pinv", a);
  const double rtol = relative_cutoff(given, options);
  if (options.atol == 0) {
    if (const auto x = small_pseudo_inverse(given.matrices, rtol)) return x->values(given.batch);
  }
  const auto [left, right] = pseudo_inverse_of(given, options);
  const detail::block inverse = product_of(left, right);
  if (first_not_finite(inverse)) throw input_error("pinv: the inverse overflows");
  return inverse.values(given.batch);
}

array matrix_rank(const expr& a, const rank_options& options) {
  const detail::operand given("matrix_rank", a);
  const expr values =
      given.vectors(singular_system_of(given, detail::singular_vectors::none).values);
  return sum(detail::significant(values, given, options), -1);
}

}  // namespace claret
