#include <algorithm>
#include <utility>

#include "claret/linalg.hpp"
#include "claret/shape.hpp"
#include "linalg/determinant.cl.hpp"
#include "linalg/determinants.cl.hpp"
#include "linalg/elementary.hpp"
#include "linalg/lu_registers.cl.hpp"
#include "linalg/lu_team.cl.hpp"
#include "linalg/panel.hpp"
#include "linalg/panel_registers.cl.hpp"
#include "linalg/small/small.hpp"
#include "linalg/swap_rows.cl.hpp"
#include "linalg/team_largest.cl.hpp"
#include "linalg/triangular.hpp"

namespace claret {
namespace detail {
namespace {

// Applies the swaps from `first` up to `end`, except to the `gap` columns from `first` on.
void swap_rows(const block& target, const block& pivots, std::int64_t first, std::int64_t end,
               std::int64_t gap = 0) {
  constexpr std::int64_t share = 8;
  if (target.columns() == gap) return;
  const std::int64_t group = std::min<std::int64_t>(group_for(target), 128);
  const block_kernel swap(target, {swap_rows_cl}, "swap_rows",
                          {{"GROUP", group}, {"SHARE", share}});
  const std::int64_t at_once = group == 1 ? end : group / 2;
  for (std::int64_t from = first; from < end; from += at_once) {
    const std::int64_t count = std::min(at_once, end - from);
    swap(ceil_div(target.columns() - gap, share), target, pivots, from, count, first, gap);
  }
}

void factor_panel(const block& panel, const block& pivots, std::int64_t origin,
                  const panel_method& method) {
  if (!method.in_registers()) {
    const block_kernel eliminate(panel, {team_largest_cl, lu_team_cl}, "lu_panel",
                                 {{"GROUP", method.group}});
    return eliminate(1, panel, pivots, origin);
  }
  const block_kernel eliminate(
      panel, {team_largest_cl, panel_registers_cl, lu_registers_cl}, "lu_steps",
      {{"GROUP", method.group}, {"ITEM_ROWS", method.item_rows}, {"STEPS", method.steps}});
  for_each_lead(panel, method, [&](std::int64_t first, const block& lead, const block& next) {
    eliminate(panel.columns(), panel, lead, next, first, pivots, origin);
  });
}

// Recursive LU (Toledo, 1997) of `count` columns from `first` on.
void factor_columns(const block& a, const block& pivots, std::int64_t first, std::int64_t count) {
  const block rest = a.from(first, first).column_range(0, count);
  const panel_method method = method_for(rest);
  if (count <= method.width) {
    factor_panel(rest, pivots, first, method);
    return swap_rows(a, pivots, first, first + count, count);
  }
  const std::int64_t half = split_point(count, method.width);
  const block upper_right = rest.from(0, half).row_range(0, half);
  factor_columns(a, pivots, first, half);
  solve_lower(rest.part(0, 0, half, half), upper_right, diagonal_is::ones);
  assign_product(rest.from(half, half), rest.from(half, 0).column_range(0, half), upper_right,
                 subtracted);
  factor_columns(a, pivots, first + half, count - half);
}

flaws::found factor(block a, const block& factors, const block& pivots) {
  if (outruns_panels(a)) {
    flaws met(a);
    small_lu(a, met, factors, pivots);
    return met.wait();
  }
  assign(factors, std::exchange(a, factors));  // The operand may be a temporary, so let it go.
  factor_columns(factors, pivots, 0, factors.columns());
  // A pivot below the rounding error of the sum that made it could as well be zero.
  return check_pivots(factors, {.tolerance = factors.epsilon(), .weighted = true});
}

// Turns `b` into the solution.
void solve_in_place(const block& factors, const block& pivots, const block& b) {
  swap_rows(b, pivots, 0, b.rows());
  solve_lower(factors, b, diagonal_is::ones);
  solve_upper(factors, b);
}

}  // namespace

struct lu_state {
  explicit lu_state(operand square, bool may_be_singular = false)
      : given(std::move(square)),
        factors(given.matrices.similar(given.matrices.rows(), given.matrices.rows())),
        pivots(factors.similar(factors.rows(), 1, dtype::i32)) {
    if (factors.empty()) return;
    flaws::found met = factor(std::exchange(given.matrices, factors), factors, pivots);
    if (may_be_singular) met.singular.reset();
    require_no_flaw(given, met, "singular to working precision at pivot {}");
  }

  array solve(const right_sides& sides) const {
    const block x = copy_of(sides.values());
    solve_in_place(sides.matching(factors), sides.matching(pivots), x);
    return sides.solution(x);
  }

  block identity() const { return diagonal_like(factors, factors.rows(), factors.rows(), 1); }

  operand given;
  block factors;
  block pivots;
};

namespace {

// With `logarithms`, the values are the signs.
struct determinants {
  determinants(std::string_view operation, const expr& a, bool with_logarithms)
      : given(operand::square(operation, a)),
        values(given.matrices.similar(1, 1)),
        logarithms(values.similar(with_logarithms ? 1 : 0, 1, real_type(values.dtype()))) {
    if (outruns_panels(given.matrices)) {
      flaws met(given.matrices);
      small_determinants(given.matrices, met, values, logarithms);
      require_no_flaw(given, {.not_finite = met.wait().not_finite});
      return;
    }
    const lu_state state(given, true);
    const block_kernel multiply(state.factors, {determinant_cl, determinants_cl}, "determinants",
                                {{"GROUP", 1}});
    multiply(1, state.factors, state.pivots, values, logarithms);
  }

  expr numbers(const block& results) const { return squeeze(given.vectors(results), -1); }

  operand given;
  block values;
  block logarithms;
};

}  // namespace

}  // namespace detail

using detail::block;
using detail::lu_state;
using detail::operand;
using detail::portion;
using detail::right_sides;

lu_factor::lu_factor(const expr& a)
    : state_(std::make_shared<lu_state>(operand::square("lu_factor", a))) {}

array lu_factor::solve(const expr& b) const {
  const block& factors = state_->factors;
  return state_->solve({"lu_solve", state_->given.batch, factors, factors.rows(), b});
}
array lu_factor::packed() const { return state_->factors.values(state_->given.batch); }
array lu_factor::pivots() const { return state_->given.vectors(state_->pivots); }

lu_result lu(const expr& a) {
  const lu_state state(operand::square("lu", a), true);
  const block swapped = state.identity();
  detail::swap_rows(swapped, state.pivots, 0, swapped.rows());
  const dims& batch = state.given.batch;
  return {swapped.transposed().values(batch),
          copy_of(state.factors, {.diagonal = 1, .portion = portion::strictly_lower}).values(batch),
          copy_of(state.factors, {.portion = portion::upper}).values(batch)};
}

array solve(const expr& a, const expr& b) {
  operand given = operand::square("solve", a);
  const right_sides sides("solve", given.batch, given.matrices, given.matrices.rows(), b);
  if (outruns_panels(given.matrices)) {
    if (const auto x = small_solve(sides.matching(given.matrices), sides.values()))
      return sides.finite_solution(*x);
  }
  return lu_state(sides.as_precise(std::move(given))).solve(sides);
}

array inv(const expr& a) {
  operand given = operand::square("inv", a);
  if (const auto x = small_inverse(given.matrices)) return x->values(given.batch);
  const lu_state state(std::move(given));
  const block x = state.identity();
  detail::solve_in_place(state.factors, state.pivots, x);
  if (first_not_finite(x)) throw input_error("inv: the inverse overflows");
  return x.values(state.given.batch);
}

array det(const expr& a) {
  const detail::determinants found("det", a, false);
  return found.numbers(found.values);
}

slogdet_result slogdet(const expr& a) {
  const detail::determinants found("slogdet", a, true);
  return {found.numbers(found.values), found.numbers(found.logarithms)};
}

}  // namespace claret
