#include "host_matrix.hpp"

#include <algorithm>
#include <cmath>

namespace support {

host_matrix::host_matrix(std::int64_t rows, std::int64_t columns, double diagonal)
    : rows(rows), columns(columns), elements(rows * columns) {
  for (std::int64_t i = 0; i < std::min(rows, columns); ++i) (*this)(i, i) = diagonal;
}

// Through the bytes, as a conversion on the device would cost a kernel for each layout.
host_matrix::host_matrix(const cr::expr& values)
    : host_matrix(values.shape()[0], values.ndim() == 1 ? 1 : values.shape()[1]) {
  const std::vector<std::byte> bytes = values.to_bytes();
  const auto part = [&](std::size_t index) -> double {
    const void* start = bytes.data();
    return cr::real_type(values.dtype()) == cr::dtype::f64
               ? static_cast<const double*>(start)[index]
               : static_cast<const float*>(start)[index];
  };
  const bool is_complex = cr::is_complex(values.dtype());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i] = is_complex ? std::complex(part(2 * i), part((2 * i) + 1)) : part(i);
  }
}

host_matrix host_matrix::random(std::int64_t rows, std::int64_t columns, cr::dtype type,
                                unsigned seed) {
  host_matrix result(rows, columns);
  const doubles parts = random_values(2 * rows * columns, seed);
  for (std::size_t i = 0; i < result.elements.size(); ++i) {
    result.elements[i] = {parts[2 * i], cr::is_complex(type) ? parts[(2 * i) + 1] : 0};
  }
  return result;
}

host_matrix host_matrix::diagonal(const doubles& values) {
  host_matrix result(std::ssize(values), std::ssize(values));
  for (std::int64_t i = 0; i < result.rows; ++i) result(i, i) = values[i];
  return result;
}

cr::array host_matrix::upload(cr::dtype type) const {
  doubles parts;
  for (const std::complex<double> z : elements) {
    parts.push_back(z.real());
    if (cr::is_complex(type)) parts.push_back(z.imag());
  }
  const std::vector<float> narrow(parts.begin(), parts.end());
  return cr::from_bytes(cr::real_type(type) == cr::dtype::f64 ? std::as_bytes(std::span(parts))
                                                              : std::as_bytes(std::span(narrow)),
                        type, {rows, columns});
}

host_matrix host_matrix::adjoint() const {
  host_matrix result(columns, rows);
  for (std::int64_t i = 0; i < rows; ++i) {
    for (std::int64_t j = 0; j < columns; ++j) result(j, i) = std::conj((*this)(i, j));
  }
  return result;
}

host_matrix host_matrix::upper() const {
  host_matrix result = *this;
  for (std::int64_t i = 0; i < rows; ++i) {
    for (std::int64_t j = 0; j < std::min(i, columns); ++j) result(i, j) = 0;
  }
  return result;
}

host_matrix host_matrix::mixed(cr::dtype type, unsigned seed) const {
  host_matrix result = *this;
  for (unsigned turn = 0; turn < 4 && rows > 0; ++turn) {
    const host_matrix v = random(rows, 1, type, (4 * seed) + turn);
    const host_matrix factor(1, 1, -2 / (v.adjoint() * v)(0, 0).real());
    result = result + v * factor * (v.adjoint() * result);
  }
  return result;
}

double host_matrix::norm() const {
  double largest = 0;
  for (std::int64_t j = 0; j < columns; ++j) {
    double sum = 0;
    for (std::int64_t i = 0; i < rows; ++i) sum += std::abs((*this)(i, j));
    if (std::isnan(sum)) return sum;
    largest = std::max(largest, sum);
  }
  return largest;
}

// On plain numbers, since tests are not optimised.
host_matrix operator*(const host_matrix& a, const host_matrix& b) {
  host_matrix result(a.rows, b.columns);
  const auto* left = reinterpret_cast<const double*>(a.elements.data());
  auto* sums = reinterpret_cast<double*>(result.elements.data());
  for (std::int64_t i = 0; i < a.rows; ++i, sums += 2 * b.columns) {
    const auto* right = reinterpret_cast<const double*>(b.elements.data());
    for (std::int64_t k = 0; k < a.columns; ++k, left += 2) {
      for (std::int64_t j = 0; j < 2 * b.columns; j += 2, right += 2) {
        sums[j] += (left[0] * right[0]) - (left[1] * right[1]);
        sums[j + 1] += (left[0] * right[1]) + (left[1] * right[0]);
      }
    }
  }
  return result;
}

host_matrix operator+(host_matrix a, const host_matrix& b) {
  for (std::size_t i = 0; i < a.elements.size(); ++i) a.elements[i] += b.elements[i];
  return a;
}

double epsilon(cr::dtype type) { return cr::real_type(type) == cr::dtype::f64 ? 0x1p-52 : 0x1p-23; }

testing::AssertionResult agree(const host_matrix& a, const host_matrix& b, double scale,
                               cr::dtype type) {
  constexpr double threshold = 10;  // LAPACK's is 30, for an epsilon of half this one.
  if (a.rows != b.rows || a.columns != b.columns) {
    return testing::AssertionFailure() << "the shapes differ";
  }
  host_matrix difference = a;
  for (std::size_t i = 0; i < a.elements.size(); ++i) difference.elements[i] -= b.elements[i];
  const double unit = static_cast<double>(std::max(a.rows, a.columns)) * scale * epsilon(type);
  if (difference.norm() <= threshold * unit) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the ratio is " << difference.norm() / unit << " for "
                                     << a.rows << " x " << a.columns << " of " << type;
}

testing::AssertionResult is_orthonormal(const host_matrix& columns, cr::dtype type) {
  const double scale =
      static_cast<double>(columns.rows + 1) / static_cast<double>(columns.columns + 1);
  return agree(columns.adjoint() * columns, {columns.columns, columns.columns, 1}, scale, type);
}

testing::AssertionResult solves(const host_matrix& a, const cr::expr& x, const host_matrix& b) {
  const host_matrix found(x);
  return agree(a * found, b, a.norm() * found.norm(), x.dtype());
}

std::vector<cr::dtype> matrix_types() {
  using enum cr::dtype;
  if (!has_f64()) return {f32, c64};
  if (is_sweep()) return {f32, f64, c64, c128};
  return {f32, c128};
}

std::vector<std::int64_t> matrix_sizes(std::vector<std::int64_t> usual) {
  if (is_sweep()) usual.insert(usual.end(), {2, 9, 17, 32, 33, 48, 49, 64, 65, 129});
  return usual;
}

std::vector<doubles> hard_spectra(std::int64_t size, cr::dtype type) {
  std::vector<doubles> spectra(4);
  for (std::int64_t i = 0; i < size; ++i) {
    const double place = static_cast<double>(i) / static_cast<double>(size);
    spectra[0].push_back(2 - place);
    spectra[1].push_back(std::pow(epsilon(type), 1.5 * place));
    spectra[2].push_back(place < 0.3 ? 1 - place : 0);
    spectra[3].push_back((place < 0.5 ? 1 : 0.25) - (30 * epsilon(type) * place));
  }
  return spectra;
}

}  // namespace support
