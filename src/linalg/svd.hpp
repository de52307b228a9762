#pragma once

#include <cstdint>
#include <vector>

#include "linalg/block.hpp"

namespace claret::detail {

enum class singular_vectors : std::uint8_t { none, reduced, full };

/// `a = u diag(values) v^H`. The values descend, for each matrix in turn.
struct singular_system {
  block u;
  std::vector<double> values;
  block v;
};

/// `a` must be finite. Without vectors, `u` and `v` are unspecified.
singular_system singular_system_of(const block& a, singular_vectors wanted);

}  // namespace claret::detail
