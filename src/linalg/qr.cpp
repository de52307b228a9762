#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/linalg.hpp"
#include "claret/reduce.hpp"
#include "linalg/householder.hpp"
#include "linalg/pseudo_inverse.hpp"
#include "linalg/row_reduction.hpp"
#include "linalg/small/small.hpp"
#include "linalg/triangular.hpp"

namespace claret {
namespace detail {

// The factors of a tall matrix, or of the adjoint of a wide one.
struct qr_state {
  explicit qr_state(const operand& given)
      : batch(given.batch),
        rows(given.matrices.rows()),
        columns(given.matrices.columns()),
        is_wide(rows < columns),
        factors(householder_qr(
            reduction.shorten(is_wide ? given.matrices.adjoint() : given.matrices))) {}

  block solve(const right_sides& sides) const {
    const reflectors q{sides.matching(factors.q.vectors), sides.matching(factors.q.triangles),
                       factors.q.band};
    const block r = sides.matching(factors.r);
    const block& b = sides.values();
    if (b.empty()) return diagonal_like(b, columns, b.columns(), 0);
    if (is_wide) {
      const block x = padded(b, q.vectors.rows());
      solve_lower(r.adjoint(), x.row_range(0, rows));
      q.apply(x);
      return reduction.matching(sides).expand(x);
    }
    const block x = copy_of(reduction.matching(sides).reduce(b));
    q.apply_adjoint(x);
    solve_upper(r, x.row_range(0, r.rows()));
    return copy_of(x.row_range(0, r.rows()));
  }

  // The product of the two Frobenius norms is an upper bound of the condition number.
  bool has_full_rank(double rtol) const {
    const block& r = factors.r;
    if (r.empty()) return true;
    const block inverse = diagonal_like(r, r.rows(), r.rows(), 1);
    solve_upper(r, inverse);
    return all(frobenius_norms(r) * frobenius_norms(inverse) * rtol < 1).item<bool>();
  }

  dims batch;
  std::int64_t rows;
  std::int64_t columns;
  bool is_wide;
  row_reduction reduction;
  qr_blocks factors;
};

namespace {

qr_result in_one_launch(const operand& given, std::int64_t inner) {
  const block& a = given.matrices;
  const block q = a.similar(a.rows(), inner);
  const block r = a.similar(inner, a.columns());
  flaws met(a);
  small_qr(a, met, q, r);
  given.require_finite(met);
  return {q.values(given.batch), r.values(given.batch)};
}

}  // namespace
}  // namespace detail

using detail::operand;
using detail::qr_state;
using detail::right_sides;

qr_factor::qr_factor(const expr& a) {
  const operand given("qr_factor", a);
  given.require_finite();
  state_ = std::make_shared<qr_state>(given);
  const detail::block& r = state_->factors.r;
  require_no_flaw(given, check_pivots(r, {.tolerance = 4 * r.epsilon()}),
                  "rank-deficient to working precision at pivot {}");
}

array qr_factor::solve(const expr& b) const {
  const right_sides sides("qr_factor::solve", state_->batch, state_->factors.r, state_->rows, b);
  return sides.solution(state_->solve(sides));
}

qr_result qr(const expr& a, const qr_options& options) {
  const operand given("qr", a);
  const std::int64_t rows = given.matrices.rows();
  const std::int64_t inner = options.complete ? rows : std::min(rows, given.matrices.columns());
  if (outruns_panels(given.matrices)) return detail::in_one_launch(given, inner);
  given.require_finite();
  detail::row_reduction reduction;
  const auto [q, r] = householder_qr(options.complete ? copy_of(given.matrices)
                                                      : reduction.shorten(given.matrices));
  return {reduction.expand(q.matrix(inner)).values(given.batch),
          (inner > r.rows() ? padded(r, inner) : r).values(given.batch)};
}

array lstsq(const expr& a, const expr& b, const rank_options& options) {
  operand given("lstsq", a);
  const right_sides sides("lstsq", given.batch, given.matrices, given.matrices.rows(), b);
  const double rtol = relative_cutoff(given, options);
  given = sides.as_precise(given);
  if (options.atol == 0) {
    if (const auto x = small_least_squares(sides.matching(given.matrices), sides.values(), rtol))
      return sides.finite_solution(*x);
    given.require_finite();
    const qr_state state(given);
    if (state.has_full_rank(rtol)) return sides.solution(state.solve(sides));
  }
  const auto [left, right] = pseudo_inverse_of(given, {rtol, options.atol});
  return sides.solution(
      product_of(sides.matching(left), product_of(sides.matching(right), sides.values())));
}

}  // namespace claret
