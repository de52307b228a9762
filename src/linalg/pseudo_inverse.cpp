#include "linalg/pseudo_inverse.hpp"

#include <algorithm>

#include "linalg/svd.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {
namespace {

// The singular values of each matrix in turn, with zeros for those that do not count.
std::vector<double> significant(const block& column, const operand& given,
                                const rank_options& options) {
  const double rtol = relative_cutoff(given, options);
  const std::int64_t count = column.rows();
  std::vector<double> values = column.download();
  for (auto first = values.begin(); first != values.end(); first += count) {
    const double cutoff = options.atol + (rtol * *first);
    std::replace_if(first, first + count, [&](double value) { return value <= cutoff; }, 0);
  }
  return values;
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
  std::vector<double> inverses = significant(system.values, given, options);
  for (double& value : inverses) value = value == 0 ? 0 : 1 / value;
  scale_columns(system.v, system.v.upload(inverses, 1, system.v.columns()));
  return {system.v, system.u.adjoint()};
}

}  // namespace detail

array pinv(const expr& a, const rank_options& options) {
  const detail::operand given("pinv", a);
  const auto [left, right] = pseudo_inverse_of(given, options);
  const detail::block inverse = product_of(left, right);
  if (first_not_finite(inverse)) throw input_error("pinv: the inverse overflows");
  return inverse.values(given.batch);
}

array matrix_rank(const expr& a, const rank_options& options) {
  const detail::operand given("matrix_rank", a);
  const std::vector<double> values = detail::significant(
      singular_system_of(given, detail::singular_vectors::none).values, given, options);
  std::vector<std::int64_t> ranks(given.matrices.batches());
  for (std::size_t index = 0; index < values.size(); ++index) {
    ranks[index / (values.size() / ranks.size())] += values[index] > 0 ? 1 : 0;
  }
  return from_host(ranks, given.batch, a.device());
}

}  // namespace claret
