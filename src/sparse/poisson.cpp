#include <algorithm>
#include <vector>

#include "claret/elementwise.hpp"
#include "claret/sparse.hpp"
#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {

sparse_matrix poisson(const dims& grid, std::optional<dtype> type, const device& target) {
  const int rank = grid.size();
  double bound = (2 * rank) + 1;
  for (const std::int64_t extent : grid) bound *= static_cast<double>(extent);
  if (rank == 0 || std::ranges::min(grid) < 1 || bound > max_sparse_size) {
    detail::fail("poisson: the grid {} must have positive extents and give at most {} entries",
                 to_string(grid), max_sparse_size);
  }
  const std::int64_t rows = grid.product();
  const dims strides = detail::layout::row_major(grid).strides;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> indices;
  std::vector<std::int8_t> weights;
  indices.reserve(static_cast<std::size_t>(bound));
  weights.reserve(static_cast<std::size_t>(bound));
  const auto add_entry = [&](std::int64_t column, int weight) {
    indices.push_back(static_cast<std::int32_t>(column));
    weights.push_back(static_cast<std::int8_t>(weight));
  };

  std::vector<std::int64_t> point(rank);
  for (std::int64_t row = 0; row < rows; ++row) {
    for (int axis = 0; axis < rank; ++axis) {
      if (point[axis] > 0) add_entry(row - strides[axis], -1);
    }
    add_entry(row, 2 * rank);
    for (int axis = rank - 1; axis >= 0; --axis) {
      if (point[axis] + 1 < grid[axis]) add_entry(row + strides[axis], -1);
    }
    offsets.push_back(static_cast<std::int32_t>(indices.size()));
    for (int axis = rank - 1; axis >= 0 && ++point[axis] == grid[axis]; --axis) point[axis] = 0;
  }
  return sparse_matrix::from_canonical_csr(
      {rows, rows}, from_host(offsets, target), from_host(indices, target),
      astype(from_host(weights, target), type.value_or(detail::default_float(target.state()))));
}

}  // namespace claret
