#include "fft/reference.hpp"

#include <fftw3.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace reference {
namespace {

double worst = 0;

bool is_single(cr::dtype type) { return cr::real_type(type) != cr::dtype::f64; }

values unscaled(values x, int axis, int sign) {
  const std::int64_t n = x.shape[axis];
  const std::int64_t inner = x.shape.product(axis + 1);
  const fftw_iodim64 line{n, inner, inner};
  const std::array<fftw_iodim64, 2> batch{
      {{x.shape.product(0, axis), n * inner, n * inner}, {inner, 1, 1}}};
  if (is_single(x.type)) {
    support::complexes doubles(x.elements.begin(), x.elements.end());
    auto* const data = reinterpret_cast<fftw_complex*>(doubles.data());
    fftw_plan plan =
        fftw_plan_guru64_dft(1, &line, 2, batch.data(), data, data, sign, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    std::ranges::copy(doubles, x.elements.begin());
  } else {
    auto* const data = reinterpret_cast<fftwl_complex*>(x.elements.data());
    fftwl_plan plan =
        fftwl_plan_guru64_dft(1, &line, 2, batch.data(), data, data, sign, FFTW_ESTIMATE);
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
  }
  x.type = cr::promote_types(x.type, cr::dtype::c64);
  return x;
}

template <class Real>
cr::array upload_as(const values& x) {
  if (cr::is_complex(x.type)) {
    return cr::from_host(std::vector<std::complex<Real>>(x.elements.begin(), x.elements.end()),
                         x.shape);
  }
  std::vector<Real> parts(x.elements.size());
  std::ranges::transform(x.elements, parts.begin(), [](number z) { return z.real(); });
  return cr::from_host(parts, x.shape);
}

}  // namespace

values values::random(const cr::dims& shape, cr::dtype type, unsigned seed) {
  const support::doubles parts = support::random_values(2 * shape.product(), seed);
  values x{shape, std::vector<number>(shape.product()), type};
  for (std::size_t i = 0; i < x.elements.size(); ++i) {
    x.elements[i] = {parts[2 * i], cr::is_complex(type) ? parts[(2 * i) + 1] : 0};
  }
  return x;
}

cr::array values::upload() const {
  return is_single(type) ? upload_as<float>(*this) : upload_as<double>(*this);
}

values values::resized(int axis, std::int64_t length) const {
  values result{shape, {}, type};
  result.shape[axis] = length;
  result.elements.resize(result.shape.product());
  const std::int64_t inner = shape.product(axis + 1);
  for (std::int64_t outer = 0; outer < shape.product(0, axis); ++outer) {
    std::copy_n(elements.begin() + (outer * shape[axis] * inner),
                std::min(length, shape[axis]) * inner,
                result.elements.begin() + (outer * length * inner));
  }
  return result;
}

values values::operator*(const values& other) const {
  values result{shape, elements, cr::promote_types(type, other.type)};
  for (std::size_t i = 0; i < elements.size(); ++i) {
    result.elements[i] *= other.elements[i % other.elements.size()];
  }
  return result;
}

values values::operator*(long double factor) const {
  values result = *this;
  for (number& z : result.elements) z *= factor;
  return result;
}

values fft(const values& x, int axis) { return unscaled(x, axis, FFTW_FORWARD); }

values ifft(const values& x, int axis) {
  return unscaled(x, axis, FFTW_BACKWARD) * (1.0L / x.shape[axis]);
}

values rfft(const values& x, int axis) {
  return fft(x, axis).resized(axis, (x.shape[axis] / 2) + 1);
}

// Each frequency that has a mirror image counts twice in the real part.
values irfft(const values& x, int axis, std::int64_t n) {
  values doubled = x.resized(axis, (n / 2) + 1).resized(axis, n);
  const std::int64_t inner = x.shape.product(axis + 1);
  for (std::int64_t i = 0; number& z : doubled.elements) {
    if (2 * (i++ / inner) % n != 0) z *= 2;
  }
  values result = ifft(doubled, axis);
  for (number& z : result.elements) z.imag(0);
  result.type = cr::real_type(result.type);
  return result;
}

testing::AssertionResult matches(const cr::expr& actual, const values& expected) {
  if (actual.shape() != expected.shape || actual.dtype() != expected.type) {
    return testing::AssertionFailure() << "it is " << actual.dtype() << actual.shape() << ", not "
                                       << expected.type << expected.shape;
  }
  support::complexes got;
  if (cr::is_complex(expected.type)) {
    got = support::download_complex(actual);
  } else {
    const support::doubles parts = support::download(actual);
    got.assign(parts.begin(), parts.end());
  }
  long double off = 0;
  long double whole = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    off += std::norm(number(got[i]) - expected.elements[i]);
    whole += std::norm(expected.elements[i]);
  }
  const auto error = static_cast<double>(off == 0 ? 0 : std::sqrt(off / whole));
  worst = std::max(worst, error);
  if (error < (is_single(expected.type) ? 1e-6 : 5e-15)) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "the relative error of " << expected.type << expected.shape << " is " << error;
}

double worst_error() { return worst; }

}  // namespace reference
