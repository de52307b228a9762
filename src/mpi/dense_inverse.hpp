#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "claret/file_rows.hpp"

namespace claret::mpi::detail {

/// A small dense matrix on the host, as the row-major parts of its elements. It starts as zeros.
class host_square {
 public:
  host_square(std::int64_t order, bool is_complex)
      : order_(order), width_(is_complex ? 2 : 1), parts_(order * order * width_) {}

  std::span<double> parts() { return parts_; }

  void add(std::int64_t row, std::int64_t column, std::complex<double> value) {
    const std::int64_t place = ((row * order_) + column) * width_;
    parts_[place] += value.real();
    if (width_ == 2) parts_[place + 1] += value.imag();
  }

  /// The parts of these rows of the inverse. There are none if, with its diagonal scaled to one,
  /// the matrix has a reciprocal condition number below `least_rcond`.
  std::optional<std::vector<double>> inverse_rows(const row_range& rows, double least_rcond);

 private:
  std::int64_t order_;
  int width_;
  std::vector<double> parts_;
};

}  // namespace claret::mpi::detail
