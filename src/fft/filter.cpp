#include "fft/filter.hpp"

#include <algorithm>
#include <array>

#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "fft/numbers.hpp"
#include "fft/transform.hpp"
#include "graph/elementwise.hpp"

namespace claret::detail::fourier {

window window::of_full(std::int64_t length, std::int64_t taps, std::int64_t first,
                       std::int64_t count) {
  const std::int64_t wraps_short_of_first = length + taps - 1 - first;
  return {fast_length(std::max({length, taps, first + count, wraps_short_of_first})), first, count};
}

dtype convolution_type(const expr& a, const expr& b) {
  const dtype common = common_type(std::array{a.node(), b.node()});
  return is_inexact(common) ? promote_types(common, dtype::f32) : default_float(a.node()->device);
}

// The taps are rolled so that each window starts at 0, and they carry the scaling.
filter::filter(expr taps, std::vector<window> windows, dtype type)
    : windows_(std::move(windows)), type_(type), spectrum_(astype(std::move(taps), type)) {
  double points = 1;
  for (int axis = spectrum_.ndim() - std::ssize(windows_); const window& along : windows_) {
    if (along.first > 0)
      spectrum_ = roll(resized(spectrum_, axis, along.period), -along.first, axis);
    points *= static_cast<double>(along.period);
    ++axis;
  }
  spectrum_ = transformed(spectrum_, false) * (1 / points);
}

expr filter::operator()(expr signal) const {
  return transformed(transformed(astype(std::move(signal), type_), false) * spectrum_, true);
}

expr filter::transformed(expr x, bool inverse) const {
  std::vector<axis_length> axes;
  axes.reserve(windows_.size());
  for (int axis = x.ndim() - std::ssize(windows_); const window& along : windows_) {
    axes.push_back({axis++, along.period, inverse ? along.count : along.period});
  }
  return transform(std::move(x), axes, {inverse, !is_complex(type_)});
}

}  // namespace claret::detail::fourier
