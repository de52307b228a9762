#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "claret/sparse.hpp"

namespace claret::mpi::detail {

/// The matrix whose row `i` picks element `picked[i]` of a vector. It keeps the vector's precision.
inline sparse_matrix selection(std::span<const std::int32_t> picked, std::int64_t columns,
                               const device& home) {
  std::vector<std::int32_t> offsets(picked.size() + 1);
  std::ranges::iota(offsets, 0);
  return sparse_matrix::from_canonical_csr({picked.size(), columns}, from_host(offsets, home),
                                           from_host(picked, home),
                                           from_host(std::vector(picked.size(), 1.0F), home));
}

}  // namespace claret::mpi::detail
