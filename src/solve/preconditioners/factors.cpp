#include "solve/preconditioners/factors.hpp"

#include <cmath>

#include "runtime/fail.hpp"
#include "solve/krylov.hpp"
#include "solve/preconditioners/factors.cl.hpp"
#include "solve/preconditioners/levels.hpp"
#include "solve/preconditioners/rows.hpp"

namespace claret::detail {
namespace {

template <class... Arguments>
void pass_over(const sparse_matrix& a, std::string_view name, const Arguments&... arguments) {
  row_kernel(a, factors_cl, name)(a.rows(), a.offsets(), a.indices(), a.values(), arguments...);
}

// A row with a zero on the diagonal goes by its largest entry.
array scales_for(std::string_view who, const sparse_matrix& a, const diagonal_survey& survey) {
  if (!survey.has_zero) return rsqrt(abs(survey.diagonal));
  const array largest = row_norms(a, INFINITY);
  if (any(largest == 0).item<bool>()) {
    fail("the preconditioner {} cannot factor a singular matrix: row {} is all zero", who,
         argmax(largest == 0).item<std::int64_t>());
  }
  return rsqrt(where(survey.diagonal == 0, largest, abs(survey.diagonal)));
}

triangular_factors split(const sparse_matrix& packed, const array& pivots, const array& scales,
                         factorisation kind, bool positive) {
  const dims entries{packed.nnz()};
  array values;
  array is_lower;
  array is_upper;
  pass_over(packed, "split_factors", pivots, scales, out(values, entries, packed.dtype()),
            out(is_lower, entries, dtype::boolean), out(is_upper, entries, dtype::boolean));
  const sparse_matrix triangles = packed.with_values(values);
  const sparse_matrix lower = kept_entries(triangles, is_lower);
  return {lower, square(scales) / (positive ? abs(pivots) : expr(pivots)),
          kind == factorisation::cholesky ? adjoint_of(lower) : kept_entries(triangles, is_upper)};
}

}  // namespace

triangular_factors factor_with_shifts(std::string_view who, const sparse_matrix& a,
                                      factorisation kind, const preconditioner_options& options,
                                      const factoriser& factor) {
  constexpr int most_attempts = 24;
  constexpr double first_shift = 1e-3;
  const diagonal_survey survey(a);
  if (kind == factorisation::cholesky && !a.is_hermitian())
    fail("the preconditioner {} needs a Hermitian matrix", who);
  const array scales = scales_for(who, a, survey);
  const sparse_matrix whole =
      survey.has_zero ? a + sparse_matrix::from_diagonal(zeros_like(survey.diagonal)) : a;

  const double tiny = least_pivot(a.dtype());
  array is_sound;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    const double shift = attempt == 0 ? 0 : first_shift * std::pow(4, attempt - 1);
    array scaled;
    pass_over(whole, "scale_and_shift", scales, shift, out(scaled, {whole.nnz()}, a.dtype()));
    const sparse_matrix packed = factor(whole.with_values(scaled), attempt);
    array pivots;
    pass_over(packed, "judge_factors", survey.diagonal, kind == factorisation::cholesky ? 1 : 0,
              tiny, (1 + shift) / tiny, out(pivots, {a.rows()}, a.dtype()),
              out(is_sound, {a.rows()}, dtype::boolean));
    if (all(is_sound).item<bool>())
      return split(packed, pivots, scales, kind, options.positive_definite);
  }
  fail("the preconditioner {} finds no usable pivot in row {}", who,
       argmax(!is_sound).item<std::int64_t>());
}

linear_operator substitution(const triangular_factors& factors) {
  const level_schedule forward(factors.lower, triangle::lower);
  const level_schedule backward(factors.upper, triangle::upper);
  return {factors.lower.shape(), [=](const expr& r) -> expr {
            return backward.solve(factors.upper,
                                  factors.inverse_pivots * forward.solve(factors.lower, r));
          }};
}

}  // namespace claret::detail
