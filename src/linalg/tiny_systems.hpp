#pragma once

#include <optional>

#include "linalg/block.hpp"

// Batches of tiny square systems in one launch.
namespace claret::detail {

/// Whether these right-hand sides, or matrices to invert, are such a batch.
bool suits_tiny_solve(const block& b);

/// These give nothing if any pivot or result is flawed; the general method then names it.
std::optional<block> solve_tiny(const block& a, const block& b);
std::optional<block> invert_tiny(const block& a);

}  // namespace claret::detail
