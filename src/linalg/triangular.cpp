#include "linalg/triangular.hpp"

#include <algorithm>

#include "claret/linalg.hpp"
#include "linalg/check_pivots.cl.hpp"
#include "linalg/elementary.hpp"
#include "linalg/small/small.hpp"
#include "linalg/substitute.cl.hpp"
#include "linalg/team_sums.cl.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {
namespace {

constexpr std::int64_t sides_at_once = 8;

// The largest triangle for one launch.
std::int64_t leaf_size(const block& triangle) {
  if (is_crowd(triangle)) return 8;
  const std::int64_t group = full_group(triangle.info());
  return group == 1 ? 32 : std::min(group, triangle.rows() <= 64 ? 64 : group);
}

void substitute(const block& lower, const block& b, diagonal_is diagonal, std::int64_t leaf) {
  const block_kernel forward(
      lower, {substitute_cl}, "substitute",
      {{"GROUP", std::min(group_for(lower), leaf)}, {"SIZE", leaf}, {"SIDES", sides_at_once}});
  forward(ceil_div(b.columns(), sides_at_once), lower, b, diagonal == diagonal_is::ones ? 1 : 0);
}

}  // namespace

void solve_lower(const block& triangle, const block& b, diagonal_is diagonal) {
  if (b.empty()) return;
  const std::int64_t leaf = leaf_size(triangle);
  if (b.rows() <= leaf) return substitute(triangle, b, diagonal, leaf);
  const std::int64_t half = split_point(b.rows(), leaf);
  solve_lower(triangle.part(0, 0, half, half), b.row_range(0, half), diagonal);
  assign_product(b.from(half, 0), triangle.from(half, 0).column_range(0, half),
                 b.row_range(0, half), subtracted);
  solve_lower(triangle.from(half, half), b.from(half, 0), diagonal);
}

void solve_upper(const block& triangle, const block& b, diagonal_is diagonal) {
  if (b.empty()) return;
  const std::int64_t leaf = leaf_size(triangle);
  if (b.rows() <= leaf) {
    return substitute(triangle.upside_down().mirrored(), b.upside_down(), diagonal, leaf);
  }
  const std::int64_t half = split_point(b.rows(), leaf);
  solve_upper(triangle.from(half, half), b.from(half, 0), diagonal);
  assign_product(b.row_range(0, half), triangle.from(0, half).row_range(0, half), b.from(half, 0),
                 subtracted);
  solve_upper(triangle.part(0, 0, half, half), b.row_range(0, half), diagonal);
}

flaws::found check_pivots(const block& triangle, const pivot_test& test) {
  flaws met(triangle);
  const block_kernel check(triangle, {team_sums_cl, check_pivots_cl}, "check_pivots",
                           {{"GROUP", team_for(triangle, triangle.columns())}});
  check(triangle.columns(), triangle, test.tolerance, test.weighted ? 1 : 0,
        test.unit_diagonal ? 1 : 0, met.argument());
  return met.wait();
}

void require_no_flaw(const operand& source, const flaws::found& met, std::string_view singular) {
  const auto named = [&](const place& pivot) {
    return fmt::format("{}{}", pivot.column, source.of_matrix(pivot));
  };
  const auto order = [](const place& pivot) { return std::pair(pivot.batch, pivot.column); };
  // NaN can be the consequence of an earlier pivot.
  if (met.singular && (!met.not_finite || order(*met.singular) < order(*met.not_finite))) {
    throw linalg_error(fmt::format("{}: the matrix is {}", source.operation,
                                   fmt::format(fmt::runtime(singular), named(*met.singular))),
                       met.singular->column);
  }
  if (!met.not_finite) return;
  throw linalg_error(
      fmt::format("{}: pivot {} meets NaN or infinity", source.operation, named(*met.not_finite)),
      met.not_finite->column);
}

}  // namespace detail

array solve_triangular(const expr& a, const expr& b, const triangular_options& options) {
  using namespace detail;
  const operand given = operand::square("solve_triangular", a);
  const right_sides sides(given.operation, given.batch, given.matrices, given.matrices.rows(), b);
  block triangle = sides.matching(given.matrices);
  if (options.trans == transposition::transpose) triangle = triangle.transposed();
  if (options.trans == transposition::adjoint) triangle = triangle.adjoint();
  const bool is_lower = options.lower == (options.trans == transposition::none);
  if (const auto x = tiny_substitution(triangle, is_lower, options.unit_diagonal, sides.values()))
    return sides.finite_solution(*x);

  const block upper = options.lower ? given.matrices.transposed() : given.matrices;
  require_no_flaw(given, check_pivots(upper, {.unit_diagonal = options.unit_diagonal}));
  const block x = copy_of(sides.values());
  (is_lower ? solve_lower : solve_upper)(
      triangle, x, options.unit_diagonal ? diagonal_is::ones : diagonal_is::stored);
  return sides.solution(x);
}

}  // namespace claret
