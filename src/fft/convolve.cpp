#include "claret/convolve.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <string_view>

#include "claret/elementwise.hpp"
#include "claret/nn.hpp"
#include "claret/shape.hpp"
#include "fft/filter.hpp"
#include "fft/transform.hpp"
#include "graph/node.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::fourier::convolution_type;
using detail::fourier::filter;
using detail::fourier::resized;
using detail::fourier::window;

constexpr std::int64_t most_views = 12;  // In a direct sum.

dims leading(dims shape, int axes) {
  for (int k = 0; k < axes; ++k) shape.erase(shape.size() - 1);
  return shape;
}

void check_operands(std::string_view name, const expr& a, const expr& b, int axes) {
  for (const expr& operand : {a, b}) {
    if (operand.ndim() < axes || operand.shape().product(operand.ndim() - axes) == 0) {
      fail("{}: the shape {} has no elements along its last {}", name, to_string(operand.shape()),
           axes == 1 ? "axis" : "two axes");
    }
  }
  detail::broadcast_shapes(name, leading(a.shape(), axes), leading(b.shape(), axes));
}

// `same` keeps `length` elements. Where the rest is odd, more of it is dropped at the end, unless
// the window `leans_late`.
window window_for(convolve_mode mode, std::int64_t length, std::int64_t taps, bool leans_late) {
  const auto of_full = [&](std::int64_t first, std::int64_t count) {
    return window::of_full(length, taps, first, count);
  };
  if (mode == convolve_mode::full) return of_full(0, length + taps - 1);
  if (mode == convolve_mode::same) return of_full((leans_late ? taps : taps - 1) / 2, length);
  return of_full(std::min(length, taps) - 1, std::abs(length - taps) + 1);
}

// Whether a few taps meet a signal that is long enough to repay a kernel for their number.
bool has_few_taps(const expr& signal, const expr& taps, int axes, std::int64_t most) {
  for (int back = 1; back <= axes; ++back) {
    if (signal.shape()[signal.ndim() - back] < taps.shape()[taps.ndim() - back]) return false;
  }
  return taps.shape().product(taps.ndim() - axes) <= most && signal.size() >= 4096;
}

// The zeros around a signal under which the taps lie for the wanted results.
pad_widths padding_for(const dims& lengths, const dims& taps, const std::vector<window>& windows) {
  pad_widths widths;
  for (int k = 0; const auto& [period, first, count] : windows) {
    widths.emplace_back(taps[k] - 1 - first, first + count - lengths[k]);
    ++k;
  }
  return widths;
}

// The sum of shifted views, each times its tap.
expr direct_sum(expr signal, expr taps, const std::vector<window>& windows) {
  const dtype type = convolution_type(signal, taps);
  const int axes = static_cast<int>(windows.size());
  const dims extents = std::span(taps.shape()).last(axes);
  pad_widths widths = padding_for(std::span(signal.shape()).last(axes), extents, windows);
  widths.insert(widths.begin(), signal.ndim() - axes, {});
  signal = pad(astype(std::move(signal), type), widths);
  taps = astype(std::move(taps), type);

  std::optional<expr> total;
  for (std::int64_t number = 0; number < extents.product(); ++number) {
    std::vector<subscript> tap{ellipsis};
    std::vector<subscript> shifted{ellipsis};
    for (int k = 0; k < axes; ++k) {
      const std::int64_t place = number / extents.product(k + 1) % extents[k];
      const std::int64_t start = extents[k] - 1 - place;
      tap.emplace_back(slice{place, place + 1});
      shifted.emplace_back(slice{start, start + windows[k].count});
    }
    const expr term = taps.at(tap) * signal.at(shifted);
    total = total ? *total + term : term;
  }
  return total.value();
}

// One small patch of real taps slides over each plane as a layer of a network would.
expr by_sliding(expr signal, expr taps, const std::vector<window>& windows) {
  const dtype type = convolution_type(signal, taps);
  const dims plane = std::span(signal.shape()).last(2);
  const dims patch = std::span(taps.shape()).last(2);
  dims shape = leading(signal.shape(), 2);
  while (shape.size() < taps.ndim() - 2) shape.insert(0, 1);
  for (const window& along : windows) shape.push_back(along.count);
  signal = reshape(astype(std::move(signal), type), {-1, 1, plane[0], plane[1]});
  taps = reshape(flip(astype(std::move(taps), type)), {1, 1, patch[0], patch[1]});
  const window_options options{.padding = padding_for(plane, patch, windows)};
  return reshape(conv(std::move(signal), std::move(taps), options), shape);
}

// Cuts a long signal into blocks that overlap by the length of the taps (Stockham, 1966).
expr by_blocks(expr signal, const expr& taps, const window& wanted, std::int64_t block) {
  const int axis = signal.ndim() - 1;
  const std::int64_t overlap = taps.shape().back() - 1;
  const std::int64_t hop = block - overlap;
  const std::int64_t blocks = detail::ceil_div(wanted.count, hop);
  const filter convolves(expand_dims(taps, {-2}), {{block, overlap, hop}},
                         convolution_type(signal, taps));

  pad_widths widths(signal.ndim());
  widths.back() = {
      overlap - wanted.first,
      std::max<std::int64_t>((blocks * hop) + wanted.first - signal.shape().back(), 0)};
  signal = pad(std::move(signal), widths);
  detail::layout frames = detail::layout::row_major(signal.shape());
  frames.shape[axis] = block;
  frames.shape.insert(axis, blocks);
  frames.strides.insert(axis, hop);

  const expr pieces = convolves(expr(make_view(signal.node(), frames)));
  dims joined = leading(pieces.shape(), 2);
  joined.push_back(blocks * hop);
  return resized(reshape(pieces, joined), joined.size() - 1, wanted.count);
}

expr convolve_lines(expr a, expr b, convolve_mode mode, bool correlates) {
  const bool swaps = a.shape().back() < b.shape().back();
  if (swaps) std::swap(a, b);
  const std::int64_t taps = b.shape().back();
  const window wanted = window_for(mode, a.shape().back(), taps, correlates && swaps);
  if (has_few_taps(a, b, 1, most_views)) return direct_sum(std::move(a), std::move(b), {wanted});
  constexpr std::uint64_t least_block = 2048;
  const auto block =
      static_cast<std::int64_t>(std::bit_ceil(std::max<std::uint64_t>(least_block, 4 * taps)));
  if (wanted.count > 4 * block) return by_blocks(std::move(a), b, wanted, block);
  const dtype type = convolution_type(a, b);
  return filter(std::move(b), {wanted}, type)(std::move(a));
}

expr convolve_planes(std::string_view name, expr a, expr b, convolve_mode mode, bool correlates) {
  std::vector<window> windows;
  std::int64_t nesting = 1;  // Negative if each operand is the longer along one axis.
  for (const int back : {2, 1}) {
    const std::int64_t length = a.shape()[a.ndim() - back];
    const std::int64_t taps = b.shape()[b.ndim() - back];
    windows.push_back(window_for(mode, length, taps, correlates));
    nesting *= std::clamp<std::int64_t>(length - taps, -1, 1);
  }
  if (mode == convolve_mode::valid && nesting < 0) {
    fail("{}: in valid mode, one of the shapes {} and {} must fit inside the other", name,
         to_string(a.shape()), to_string(b.shape()));
  }
  const dtype type = convolution_type(a, b);
  constexpr std::int64_t largest_patch = 64;
  if (!is_complex(type) && leading(b.shape(), 2).product() == 1 &&
      has_few_taps(a, b, 2, largest_patch))
    return by_sliding(std::move(a), std::move(b), windows);
  // A GPU transforms a plane sooner than it indexes nine padded views of it.
  if (!a.device().info().gpu_skeletons && has_few_taps(a, b, 2, most_views))
    return direct_sum(std::move(a), std::move(b), windows);
  return filter(std::move(b), std::move(windows), type)(std::move(a));
}

}  // namespace

expr convolve(expr a, expr v, convolve_mode mode) {
  check_operands("convolve", a, v, 1);
  return convolve_lines(std::move(a), std::move(v), mode, false);
}

expr correlate(expr a, expr v, convolve_mode mode) {
  check_operands("correlate", a, v, 1);
  return convolve_lines(std::move(a), conj(flip(std::move(v), {-1})), mode, true);
}

expr convolve2d(expr a, expr v, convolve_mode mode) {
  check_operands("convolve2d", a, v, 2);
  return convolve_planes("convolve2d", std::move(a), std::move(v), mode, false);
}

expr correlate2d(expr a, expr v, convolve_mode mode) {
  check_operands("correlate2d", a, v, 2);
  return convolve_planes("correlate2d", std::move(a), conj(flip(std::move(v), {-2, -1})), mode,
                         true);
}

}  // namespace claret
