#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "claret/fft.hpp"
#include "support/support.hpp"

namespace reference {

using number = std::complex<long double>;

/// Row-major values on the host. They stand for an array of `type`, but are held more precisely.
struct values {
  cr::dims shape;
  std::vector<number> elements;
  cr::dtype type;

  static values random(const cr::dims& shape, cr::dtype type, unsigned seed = 1);
  cr::array upload() const;

  /// Cut, or padded with zeros, along `axis`.
  values resized(int axis, std::int64_t length) const;

  /// Times `other`, whose elements repeat as often as it takes.
  values operator*(const values& other) const;
  values operator*(long double factor) const;
};

/// By FFTW, in the next higher precision than that of the type, with NumPy's default scaling.
values fft(const values& x, int axis);
values ifft(const values& x, int axis);
values rfft(const values& x, int axis);
values irfft(const values& x, int axis, std::int64_t n);

/// Whether shape and type are right, and the relative L2 error over all elements is under 1e-6 in
/// single precision or 5e-15 in double.
testing::AssertionResult matches(const cr::expr& actual, const values& expected);

/// The largest error that `matches` has seen.
double worst_error();

}  // namespace reference
