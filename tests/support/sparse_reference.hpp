#pragma once

#include <complex>
#include <cstdint>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "claret/sparse.hpp"
#include "support/support.hpp"

namespace support {

/// A sparse matrix on the host, as plain as can be.
struct host_sparse {
  using number = std::complex<double>;

  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::map<std::pair<int, int>, number> entries{};

  bool operator==(const host_sparse&) const = default;

  /// With these row lengths, and small whole values, so that sums are exact in any order.
  static host_sparse random(const std::vector<int>& lengths, int columns, unsigned seed = 1,
                            bool is_complex = false) {
    std::mt19937 draw(seed);
    const auto small = [&] { return static_cast<double>(draw() % 7) - 3; };
    host_sparse a{std::ssize(lengths), columns};
    for (int row = 0; row < a.rows; ++row) {
      const std::size_t wanted = a.entries.size() + std::min(lengths[row], columns);
      while (a.entries.size() < wanted)
        a.entries[{row, static_cast<int>(draw() % columns)}] = {small(), is_complex ? small() : 0};
    }
    return a;
  }

  /// Also checks that the columns of each row ascend.
  static host_sparse of(const cr::sparse_matrix& a) {
    const std::vector offsets = a.offsets().to_host<int>();
    const std::vector indices = a.indices().to_host<int>();
    const complexes values = numbers_of(a.values());
    host_sparse result{a.rows(), a.columns()};
    bool is_canonical = offsets.front() == 0 && offsets.back() == a.nnz();
    for (int row = 0; row < a.rows(); ++row) {
      for (int entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
        is_canonical &= entry == offsets[row] || indices[entry - 1] < indices[entry];
        result.entries[{row, indices[entry]}] = values[entry];
      }
    }
    EXPECT_TRUE(is_canonical);
    return result;
  }

  /// These convert on the host, which spares the tests a kernel for each pair of types.
  static complexes numbers_of(const cr::expr& values) {
    const auto widened = [](const auto& host) { return complexes(host.begin(), host.end()); };
    if (values.dtype() == cr::dtype::f32) return widened(values.to_host<float>());
    if (values.dtype() == cr::dtype::f64) return widened(values.to_host<double>());
    if (values.dtype() == cr::dtype::c64) return widened(values.to_host<std::complex<float>>());
    return values.to_host<number>();
  }

  static cr::array array_of(const complexes& values, cr::dtype type) {
    if (type == cr::dtype::c128) return cr::from_host(values);
    if (type == cr::dtype::c64)
      return cr::from_host(std::vector<std::complex<float>>(values.begin(), values.end()));
    doubles parts;
    for (const number value : values) parts.push_back(value.real());
    if (type == cr::dtype::f64) return cr::from_host(parts);
    return cr::from_host(std::vector<float>(parts.begin(), parts.end()));
  }

  cr::sparse_matrix on_device(cr::dtype type = cr::dtype::f32) const {
    std::vector<int> offsets(rows + 1);
    std::vector<int> indices;
    complexes values;
    for (const auto& [place, value] : entries) {
      ++offsets[place.first + 1];
      indices.push_back(place.second);
      values.push_back(value);
    }
    for (int row = 0; row < rows; ++row) offsets[row + 1] += offsets[row];
    return cr::sparse_matrix::from_canonical_csr({rows, columns}, cr::from_host(offsets),
                                                 cr::from_host(indices), array_of(values, type));
  }

  complexes times(const complexes& x) const {
    complexes y(rows);
    for (const auto& [place, value] : entries) y[place.first] += value * x[place.second];
    return y;
  }

  host_sparse transposed() const {
    host_sparse result{columns, rows};
    for (const auto& [place, value] : entries) result.entries[{place.second, place.first}] = value;
    return result;
  }

  /// `norm(b - A x) / norm(b)`.
  double residual(const cr::expr& x, const complexes& b) const {
    const complexes y = times(numbers_of(x));
    double error = 0;
    double size = 0;
    for (std::size_t row = 0; row < b.size(); ++row) {
      error += std::norm(b[row] - y[row]);
      size += std::norm(b[row]);
    }
    return std::sqrt(error / size);
  }
};

/// Seeded whole numbers from -4 to 4.
inline complexes small_integers(std::int64_t count, unsigned seed = 1, bool is_complex = false) {
  std::mt19937 draw(seed);
  const auto small = [&] { return static_cast<double>(draw() % 9) - 4; };
  complexes values(count);
  for (auto& value : values) value = {small(), is_complex ? small() : 0};
  return values;
}

}  // namespace support
