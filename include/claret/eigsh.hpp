#pragma once

#include <cstdint>
#include <optional>

#include "claret/linear_operator.hpp"

// A few eigenpairs of a sparse matrix or any linear operator. A pair is accepted once
// `norm(A v - value v) <= rtol * abs(value)`, or once rounding allows no better. If the products
// run out before that, these throw.
namespace claret {

enum class spectrum_end : std::uint8_t { largest_magnitude, largest, smallest };

struct eigen_options {
  std::optional<double> rtol{};  ///< By default 1e-8, or 1e-5 in single precision.
  std::int64_t max_products = 100'000;

  /// Where to start, if not at a seeded random vector. For an operator that is a function, it also
  /// tells the device.
  array v0{};
};

struct eigenpair {
  array eigenvalue;
  array eigenvector;  ///< Of norm 1.
  std::int64_t products = 0;
};

/// The eigenvalue of largest magnitude, which must be the only one of that magnitude.
eigenpair power_iteration(const linear_operator& a, const eigen_options& options = {});

struct eigsh_options {
  spectrum_end which = spectrum_end::largest_magnitude;

  /// The vectors to hold, as SciPy's `ncv`. By default `2 k + 32`.
  std::optional<std::int64_t> basis_size{};

  eigen_options iteration{};
};

struct eigsh_result {
  array eigenvalues;   ///< Ascending.
  array eigenvectors;  ///< Orthonormal columns.
  std::int64_t products = 0;
};

/// `k` eigenpairs of a Hermitian operator, by the Lanczos method with thick restarts.
eigsh_result eigsh(const linear_operator& a, std::int64_t k, const eigsh_options& options = {});

}  // namespace claret
