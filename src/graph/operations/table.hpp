#pragma once

#include <span>

#include "graph/operation.hpp"

namespace claret::detail {

/// The cost of a function that takes a polynomial or a loop.
inline constexpr int slow = 10;

/// A costly function of one number, for which integers become floats.
constexpr operation function_row(std::string_view name, std::string_view floating,
                                 std::string_view complex = {}) {
  return {.name = name,
          .rule = typing::floating,
          .cost = slow,
          .floating = floating,
          .complex = complex};
}

using table_part = std::span<const operation>;

table_part arithmetic_rows();
table_part logic_rows();
table_part exponential_rows();
table_part trigonometric_rows();

}  // namespace claret::detail
