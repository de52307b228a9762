#pragma once

#include "linalg/operands.hpp"

namespace claret::detail {

enum class diagonal_is : std::uint8_t { stored, ones };

/// These replace `b` by `inverse(triangle) * b`, and read only that triangle.
void solve_lower(const block& triangle, const block& b, diagonal_is diagonal = diagonal_is::stored);
void solve_upper(const block& triangle, const block& b, diagonal_is diagonal = diagonal_is::stored);

/// When a pivot counts as zero: at `tolerance` times the sum of the magnitudes above it, each of
/// which is `weighted` by its mirror image below the diagonal if that is set.
struct pivot_test {
  double tolerance = 0;
  bool weighted = false;
  bool unit_diagonal = false;
};

/// Waits for the first flawed pivots of an upper triangle.
flaws::found check_pivots(const block& triangle, const pivot_test& test);

/// Throws `linalg_error` for any flaw.
void require_no_flaw(const operand& source, const flaws::found& met,
                     std::string_view singular = "singular: pivot {} is zero");

}  // namespace claret::detail
