#pragma once

#include "claret/linalg.hpp"
#include "support/support.hpp"

namespace support {

/// A row-major reference matrix, in complex double precision whatever the device's type.
struct host_matrix {
  host_matrix(std::int64_t rows, std::int64_t columns, double diagonal = 0);

  /// A vector becomes a column.
  explicit host_matrix(const cr::expr& values);

  static host_matrix random(std::int64_t rows, std::int64_t columns, cr::dtype type,
                            unsigned seed = 1);
  static host_matrix diagonal(const doubles& values);

  std::complex<double>& operator()(std::int64_t row, std::int64_t column) {
    return elements[(row * columns) + column];
  }
  std::complex<double> operator()(std::int64_t row, std::int64_t column) const {
    return elements[(row * columns) + column];
  }

  cr::array upload(cr::dtype type) const;
  host_matrix adjoint() const;
  host_matrix upper() const;

  /// `Q * this`, for a product of a few random reflectors.
  host_matrix mixed(cr::dtype type, unsigned seed) const;

  /// The largest column sum.
  double norm() const;

  std::int64_t rows;
  std::int64_t columns;
  complexes elements;
};

host_matrix operator*(const host_matrix& a, const host_matrix& b);
host_matrix operator+(host_matrix a, const host_matrix& b);

double epsilon(cr::dtype type);

/// LAPACK's test ratio: `norm(a - b) / (size * scale * epsilon)` must be small.
testing::AssertionResult agree(const host_matrix& a, const host_matrix& b, double scale,
                               cr::dtype type);
testing::AssertionResult is_orthonormal(const host_matrix& columns, cr::dtype type);
testing::AssertionResult solves(const host_matrix& a, const cr::expr& x, const host_matrix& b);

/// One real and one complex type, and in a sweep all that the device has.
std::vector<cr::dtype> matrix_types();

/// `usual`, and in a sweep also the sizes around each block size.
std::vector<std::int64_t> matrix_sizes(std::vector<std::int64_t> usual);

/// Singular values or eigenvalues that are spread, graded, rank-deficient and clustered.
std::vector<doubles> hard_spectra(std::int64_t size, cr::dtype type);

}  // namespace support
