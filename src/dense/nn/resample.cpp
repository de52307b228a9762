#include <algorithm>
#include <cmath>
#include <numeric>

#include "claret/elementwise.hpp"
#include "claret/nn.hpp"
#include "graph/layout.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;

// The tent, or the cubic of Keys (1981).
double filter(double distance, const resample_options& options) {
  const double d = std::abs(distance) / options.spread;
  if (options.mode == interpolation::linear) return std::max(1 - d, 0.0);
  const double a = options.cubic_coefficient;
  if (d <= 1) return (((a + 2) * d - (a + 3)) * d * d) + 1;
  return d < 2 ? a * (d - 1) * (d - 2) * (d - 2) : 0;
}

std::int64_t clamped(double place, std::int64_t extent) {
  return static_cast<std::int64_t>(std::clamp(place, 0.0, static_cast<double>(extent - 1)));
}

// Elements that merely repeat in order are a view, and need no table.
expr pick(expr x, int axis, const std::vector<std::int64_t>& indices) {
  const std::int64_t extent = x.shape()[axis];
  const std::int64_t repeats = std::ssize(indices) / extent;
  bool in_order = repeats * extent == std::ssize(indices);
  for (std::int64_t k = 0; in_order && k < std::ssize(indices); ++k)
    in_order = indices[k] == k / repeats;
  if (in_order) return repeat(std::move(x), repeats, axis);
  return take(x, from_host(indices, x.device()), axis);
}

expr interpolate(const expr& x, int axis, std::span<const double> places,
                 const resample_options& options) {
  const std::int64_t extent = x.shape()[axis];
  const double radius = (options.mode == interpolation::cubic ? 2 : 1) * options.spread;
  const auto taps = 2 * static_cast<std::size_t>(std::ceil(radius));
  std::vector indices(taps, std::vector<std::int64_t>(places.size()));
  std::vector weights(taps, std::vector<double>(places.size()));
  for (std::size_t k = 0; k < places.size(); ++k) {
    double total = 0;
    for (std::size_t tap = 0; tap < taps; ++tap) {
      const double place = std::floor(places[k]) - std::ceil(radius) + 1 + static_cast<double>(tap);
      const bool is_outside = place < 0 || place >= static_cast<double>(extent);
      indices[tap][k] = clamped(place, extent);
      total += weights[tap][k] =
          is_outside && options.excludes_outside ? 0 : filter(place - places[k], options);
    }
    for (std::vector<double>& weight : weights) weight[k] /= total == 0 ? 1 : total;
  }

  dims along{places.size()};
  std::fill_n(std::back_inserter(along), x.ndim() - axis - 1, 1);
  const bool is_double = real_type(x.dtype()) == dtype::f64;
  expr sum = 0;
  for (std::size_t tap = 0; tap < taps; ++tap) {
    const std::vector<float> single(weights[tap].begin(), weights[tap].end());
    const array weight = is_double ? from_host(weights[tap], along, x.device())
                                   : from_host(single, along, x.device());
    sum = sum + (pick(x, axis, indices[tap]) * weight);
  }
  return astype(sum, x.dtype());
}

}  // namespace

expr resample(expr x, std::int64_t axis, std::span<const double> places,
              const resample_options& options) {
  constexpr double widest_spread = 256;
  const int along = detail::checked_axis("resample", axis, x.shape());
  const std::int64_t extent = x.shape()[along];
  if (extent == 0) fail("resample: axis {} of the shape {} is empty", axis, to_string(x.shape()));
  if (!std::ranges::all_of(places, [](double place) { return std::isfinite(place); }))
    fail("resample: a place is not finite");
  if (std::isnan(options.spread) || options.spread < 1 || options.spread > widest_spread)
    fail("resample: the spread {} is not between 1 and {}", options.spread, widest_spread);

  const auto is_whole = [](double place) { return place == std::floor(place); };
  if (options.mode == interpolation::nearest ||
      (options.spread == 1 && std::ranges::all_of(places, is_whole))) {
    std::vector<std::int64_t> indices;
    for (const double place : places) indices.push_back(clamped(std::floor(place + 0.5), extent));
    return pick(std::move(x), along, indices);
  }
  if (!is_inexact(x.dtype())) fail("resample: only nearest is defined for {}", name_of(x.dtype()));
  return interpolate(x, along, places, options);
}

expr resize(expr x, const dims& shape, interpolation mode, bool align_corners) {
  if (shape.size() != x.ndim())
    fail("resize: the shape {} cannot become {}", to_string(x.shape()), to_string(shape));
  detail::checked_size(shape);
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == x.shape()[axis]) continue;
    const auto from = static_cast<double>(x.shape()[axis]);
    const auto to = static_cast<double>(shape[axis]);
    std::vector<double> places(shape[axis]);
    std::iota(places.begin(), places.end(), 0);
    for (double& place : places) {
      place = align_corners ? place * (from - 1) / std::max(to - 1, 1.0)
                            : ((place + 0.5) * from / to) - 0.5;
    }
    x = resample(std::move(x), axis, places, {.mode = mode});
  }
  return x;
}

}  // namespace claret
