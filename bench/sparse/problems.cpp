#include "sparse/problems.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bench {

host_matrix host_matrix::of(const cr::sparse_matrix& a) {
  return {a.columns(), a.offsets().to_host<std::int32_t>(), a.indices().to_host<std::int32_t>(),
          a.values().to_host<double>()};
}

cr::sparse_matrix host_matrix::on_device() const {
  return cr::sparse_matrix::from_csr({rows(), columns}, offsets, indices, values);
}

double host_matrix::residual(const std::vector<double>& x, const std::vector<double>& b) const {
  double error = 0;
  double size = 0;
  for (std::int64_t row = 0; row < rows(); ++row) {
    double r = b[row];
    for (std::int32_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      r -= values[entry] * x[indices[entry]];
    }
    error += r * r;
    size += b[row] * b[row];
  }
  return std::sqrt(error / size);
}

std::vector<double> random_doubles(std::int64_t count, unsigned seed) {
  const std::vector<float> coarse = random_floats(count, seed);
  std::vector<double> values(count);
  std::ranges::transform(coarse, values.begin(),
                         [](float value) { return value * (3 / std::numbers::pi); });
  return values;
}

host_matrix power_law(std::int64_t rows) {
  constexpr double exponent = 1.5;
  constexpr double shortest = 5.6;
  host_matrix a{.columns = rows};
  for (const float draw : random_floats(rows, 1)) {
    const double length = shortest * std::pow((1 - draw) / 2, -1 / exponent);
    a.offsets.push_back(a.offsets.back() +
                        static_cast<std::int32_t>(std::min(length, static_cast<double>(rows) / 8)));
  }
  // One column from each of as many equal ranges as the row has entries.
  const std::vector<float> draws = random_floats(a.offsets.back(), 2);
  a.indices.reserve(draws.size());
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t length = a.offsets[row + 1] - a.offsets[row];
    const std::int64_t range = rows / length;
    for (std::int64_t k = 0; k < length; ++k) {
      const double within = (draws[a.indices.size()] + 1.0) / 2 * static_cast<double>(range);
      a.indices.push_back(static_cast<std::int32_t>((k * range) + static_cast<int>(within)));
    }
  }
  a.values = random_doubles(a.offsets.back(), 3);
  return a;
}

host_matrix convection_diffusion(std::int64_t side) {
  host_matrix a = host_matrix::of(cr::poisson({side, side, side}));
  const auto coordinate = [&](std::int64_t index) {
    return (static_cast<double>(index % side) / static_cast<double>(side)) - 0.5;
  };
  for (std::int64_t row = 0; row < a.rows(); ++row) {
    const double along_x = coordinate(row / side) * std::numbers::sqrt2;
    const double along_y = -coordinate(row) * std::numbers::sqrt2;
    const double along_z = 0.3;
    for (std::int32_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const std::int64_t step = a.indices[entry] - row;
      double flow = std::abs(step) == 1 ? along_x : along_y;
      if (std::abs(step) > side) flow = along_z;
      a.values[entry] += step == 0 ? std::abs(along_x) + std::abs(along_y) + along_z
                                   : std::min(step > 0 ? flow : -flow, 0.0);
    }
  }
  return a;
}

}  // namespace bench
