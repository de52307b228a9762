#pragma once

#include <span>
#include <vector>

// Small real symmetric eigenproblems, by Eigen on the host.
namespace claret::detail {

/// The values ascend, and the vectors are the columns of a column-major matrix.
struct host_eigensystem {
  std::vector<double> values;
  std::vector<double> vectors;
};

host_eigensystem host_symmetric_eigensystem(std::span<const double> matrix, std::ptrdiff_t size);

}  // namespace claret::detail
