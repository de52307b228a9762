#pragma once

#include <cstdint>

#include "linalg/operands.hpp"

namespace claret::detail {

enum class singular_vectors : std::uint8_t { none, reduced, full };

/// `a = u diag(values) v^H`. The values are a real column, and descend.
struct singular_system {
  block u;
  block values;
  block v;
};

/// Refuses NaN and infinity. Without vectors, `u` and `v` are unspecified.
singular_system singular_system_of(const operand& given, singular_vectors wanted);

}  // namespace claret::detail
