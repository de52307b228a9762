#pragma once

#include <cstdint>
#include <vector>

#include "claret/sparse.hpp"
#include "harness/bench.hpp"

namespace bench {

/// A real matrix on the host, for peers and for checking answers.
struct host_matrix {
  std::int64_t columns = 0;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> indices{};
  std::vector<double> values{};

  static host_matrix of(const cr::sparse_matrix& a);
  cr::sparse_matrix on_device() const;
  std::int64_t rows() const { return std::ssize(offsets) - 1; }

  /// `norm(b - A x) / norm(b)`.
  double residual(const std::vector<double>& x, const std::vector<double>& b) const;
};

/// Seeded numbers from -1 to 1 that use all the bits of a double.
std::vector<double> random_doubles(std::int64_t count, unsigned seed = 1);

/// Row lengths from a Pareto distribution with a mean near 16, and columns anywhere.
host_matrix power_law(std::int64_t rows);

/// Upwind differences for diffusion in a swirling flow on a cube of this side.
host_matrix convection_diffusion(std::int64_t side);

}  // namespace bench
