#pragma once

#include <cstdint>

#include "codegen/stage.hpp"

namespace claret::detail {

// Estimates of how an operand lies in memory, under whatever views and elementwise work are fused
// in front of it. They steer speed only. `out`, if given, tells what earlier kernels have stored.

/// How far apart in memory two elements are that lie `distance` apart in row-major order. Elements
/// that share an address count as very far apart, since there is nothing to gain along that axis.
std::int64_t memory_step(const node& operand, std::int64_t distance, const stage* out = nullptr);

/// The most adjacent elements, a power of two up to 16, that one aligned load can take.
std::int64_t aligned_run(const node& operand, const stage& out);

}  // namespace claret::detail
