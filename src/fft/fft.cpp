#include "claret/fft.hpp"

#include <cmath>
#include <set>
#include <string_view>
#include <vector>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "fft/numbers.hpp"
#include "fft/transform.hpp"
#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;
namespace fourier = detail::fourier;

constexpr fourier::direction forward{};
constexpr fourier::direction backward{.inverse = true};
constexpr fourier::direction from_real{.real = true};
constexpr fourier::direction to_real{.inverse = true, .real = true};

void check_length(std::string_view name, std::int64_t n) {
  if (n < 1 || n > fourier::longest_transform) {
    fail("{}: the length is {}, but must be from 1 to {}", name, n, fourier::longest_transform);
  }
}

// `axes` from the front; if there are none, the last `count`.
dims resolve_axes(std::string_view name, dims axes, int count, const dims& shape) {
  if (axes.empty()) {
    for (int axis = -count; axis < 0; ++axis) axes.push_back(axis);
  }
  for (std::int64_t& axis : axes) axis = detail::checked_axis(name, axis, shape);
  if (std::ssize(std::set(axes.begin(), axes.end())) < axes.size()) {
    fail("{}: the axes {} of the shape {} repeat", name, to_string(axes), to_string(shape));
  }
  return axes;
}

expr scaled(expr a, double points, bool inverse, fft_norm norm) {
  if (points == 1) return a;
  if (norm == fft_norm::ortho) return std::move(a) * (1 / std::sqrt(points));
  return inverse == (norm == fft_norm::backward) ? std::move(a) * (1 / points) : a;
}

expr transform(std::string_view name, fourier::direction way, expr a, dims lengths,
               const dims& given_axes, fft_norm norm) {
  const auto [inverse, real] = way;
  if (real && !inverse && is_complex(a.dtype())) {
    fail("{} is not defined for {}; take its real part, or use {}", name, name_of(a.dtype()),
         name.substr(1));
  }
  const int count = lengths.empty() ? std::max(a.ndim(), 1) : lengths.size();
  const dims axes = resolve_axes(name, given_axes, count, a.shape());
  const int last = axes.size() - 1;
  if (lengths.empty()) {
    for (const std::int64_t axis : axes) lengths.push_back(a.shape()[axis]);
    if (real && inverse) lengths[last] = 2 * (lengths[last] - 1);
  }
  if (lengths.size() != axes.size()) {
    fail("{}: the lengths {} do not match the axes {}", name, to_string(lengths), to_string(axes));
  }
  std::vector<fourier::axis_length> work;
  double points = 1;
  for (int k = 0; k <= last; ++k) {
    check_length(name, lengths[k]);
    work.push_back({static_cast<int>(axes[k]), lengths[k], lengths[k]});
    points *= static_cast<double>(lengths[k]);
  }
  return scaled(fourier::transform(std::move(a), work, way), points, inverse, norm);
}

dims list_of(std::optional<std::int64_t> n) { return n ? dims{*n} : dims{}; }

expr shifted(std::string_view name, expr a, const dims& axes, bool back) {
  for (const std::int64_t axis : resolve_axes(name, axes, a.ndim(), a.shape())) {
    const std::int64_t half = a.shape()[axis] / 2;
    a = roll(std::move(a), back ? -half : half, axis);
  }
  return a;
}

expr frequencies(std::string_view name, const expr& bins, std::int64_t n, double spacing) {
  if (spacing == 0) fail("{}: the spacing cannot be 0", name);
  const dtype type = detail::default_float(bins.device().state());
  return astype(bins, type) * (1 / (static_cast<double>(n) * spacing));
}

}  // namespace

expr fft(expr a, std::optional<std::int64_t> n, std::int64_t axis, fft_norm norm) {
  return transform("fft", forward, std::move(a), list_of(n), {axis}, norm);
}

expr ifft(expr a, std::optional<std::int64_t> n, std::int64_t axis, fft_norm norm) {
  return transform("ifft", backward, std::move(a), list_of(n), {axis}, norm);
}

expr rfft(expr a, std::optional<std::int64_t> n, std::int64_t axis, fft_norm norm) {
  return transform("rfft", from_real, std::move(a), list_of(n), {axis}, norm);
}

expr irfft(expr a, std::optional<std::int64_t> n, std::int64_t axis, fft_norm norm) {
  return transform("irfft", to_real, std::move(a), list_of(n), {axis}, norm);
}

expr fftn(expr a, const dims& s, const dims& axes, fft_norm norm) {
  return transform("fftn", forward, std::move(a), s, axes, norm);
}

expr ifftn(expr a, const dims& s, const dims& axes, fft_norm norm) {
  return transform("ifftn", backward, std::move(a), s, axes, norm);
}

expr rfftn(expr a, const dims& s, const dims& axes, fft_norm norm) {
  return transform("rfftn", from_real, std::move(a), s, axes, norm);
}

expr irfftn(expr a, const dims& s, const dims& axes, fft_norm norm) {
  return transform("irfftn", to_real, std::move(a), s, axes, norm);
}

expr fft2(expr a, const dims& s, const dims& axes, fft_norm norm) {
  return transform("fft2", forward, std::move(a), s, axes, norm);
}

expr ifft2(expr a, const dims& s, const dims& axes, fft_norm norm) {
  return transform("ifft2", backward, std::move(a), s, axes, norm);
}

expr rfft2(expr a, const dims& s, const dims& axes, fft_norm norm) {
  return transform("rfft2", from_real, std::move(a), s, axes, norm);
}

expr irfft2(expr a, const dims& s, const dims& axes, fft_norm norm) {
  return transform("irfft2", to_real, std::move(a), s, axes, norm);
}

expr fftshift(expr a, const dims& axes) { return shifted("fftshift", std::move(a), axes, false); }
expr ifftshift(expr a, const dims& axes) { return shifted("ifftshift", std::move(a), axes, true); }

expr fftfreq(std::int64_t n, double spacing, const device& target) {
  check_length("fftfreq", n);
  const expr k = arange(n, dtype::i64, target);
  return frequencies("fftfreq", where(k < n - (n / 2), k, k - n), n, spacing);
}

expr rfftfreq(std::int64_t n, double spacing, const device& target) {
  check_length("rfftfreq", n);
  return frequencies("rfftfreq", arange((n / 2) + 1, dtype::i64, target), n, spacing);
}

std::int64_t next_fast_len(std::int64_t n) {
  check_length("next_fast_len", n);
  return n == 1 ? 1 : fourier::fast_length(n);
}

}  // namespace claret
