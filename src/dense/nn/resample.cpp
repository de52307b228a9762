#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "array/doubles.hpp"
#include "claret/elementwise.hpp"
#include "claret/nn.hpp"
#include "dense/nn/resize_planes.hpp"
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

struct tap {
  std::int64_t index;
  double weight;
};

std::int64_t taps_for_each(const resample_options& options) {
  const double radius = (options.mode == interpolation::cubic ? 2 : 1) * options.spread;
  return 2 * static_cast<std::int64_t>(std::ceil(radius));
}

// The taps of each place in turn.
std::vector<tap> taps_at(std::span<const double> places, std::int64_t extent,
                         const resample_options& options) {
  const std::int64_t count = taps_for_each(options);
  std::vector<tap> taps;
  for (const double wanted : places) {
    double total = 0;
    for (std::int64_t step = 1 - (count / 2); step <= count / 2; ++step) {
      const double place = std::floor(wanted) + static_cast<double>(step);
      const bool is_outside = place < 0 || place >= static_cast<double>(extent);
      const double weight =
          is_outside && options.excludes_outside ? 0 : filter(place - wanted, options);
      taps.push_back({clamped(place, extent), weight});
      total += weight;
    }
    for (tap& added : std::span(taps).last(count)) added.weight /= total == 0 ? 1 : total;
  }
  return taps;
}

// `numbers` on the device of `x`, in the precision in which that is summed.
array beside(const expr& x, const std::vector<double>& numbers, const dims& shape) {
  return detail::from_doubles(numbers, shape, real_type(promote_types(x.dtype(), dtype::f32)),
                              x.device());
}

expr interpolate(const expr& x, int axis, std::span<const double> places,
                 const resample_options& options) {
  const std::vector<tap> taps = taps_at(places, x.shape()[axis], options);
  const std::int64_t count = taps_for_each(options);
  dims along{places.size()};
  std::fill_n(std::back_inserter(along), x.ndim() - axis - 1, 1);
  expr sum = 0;
  for (std::int64_t first = 0; first < count; ++first) {
    std::vector<std::int64_t> indices;
    std::vector<double> weights;
    for (std::int64_t k = first; k < std::ssize(taps); k += count) {
      indices.push_back(taps[k].index);
      weights.push_back(taps[k].weight);
    }
    sum = sum + (pick(x, axis, indices) * beside(x, weights, along));
  }
  return astype(sum, x.dtype());
}

bool only_picks(std::span<const double> places, const resample_options& options) {
  const auto is_whole = [](double place) { return place == std::floor(place); };
  return options.mode == interpolation::nearest ||
         (options.spread == 1 && std::ranges::all_of(places, is_whole));
}

// Where the elements of an axis of extent `to` lie on one of extent `from`.
std::vector<double> places_on(double from, std::int64_t to, bool align_corners) {
  const auto count = static_cast<double>(to);
  std::vector<double> places(to);
  std::ranges::iota(places, 0);
  for (double& place : places) {
    place = align_corners ? place * (from - 1) / std::max(count - 1, 1.0)
                          : ((place + 0.5) * from / count) - 0.5;
  }
  return places;
}

// `x` interpolated along `axis` and the next in one kernel, if there is one for that.
std::optional<expr> interpolate_planes(const expr& x, int axis,
                                       std::span<const std::vector<double>> places,
                                       const resample_options& options) {
  constexpr std::int64_t exact_in_f32 = 1 << 24;
  if (places.size() < 2 || x.size() == 0 || !is_inexact(x.dtype()) || is_complex(x.dtype()) ||
      !x.device().info().gpu_skeletons) {
    return {};
  }
  std::vector<double> table;
  for (const int k : {0, 1}) {
    const std::int64_t extent = x.shape()[axis + k];
    if (only_picks(places[k], options) || extent > exact_in_f32) return {};
    for (const auto [index, weight] : taps_at(places[k], extent, options))
      table.insert(table.end(), {static_cast<double>(index), weight});
  }
  const std::int64_t height = std::ssize(places[0]);
  const std::int64_t width = std::ssize(places[1]);
  return detail::resize_planes(x, axis, height, width,
                               beside(x, table, {height + width, taps_for_each(options), 2}));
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

  if (only_picks(places, options)) {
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
  std::vector<std::vector<double>> places(shape.size());
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != x.shape()[axis])
      places[axis] = places_on(static_cast<double>(x.shape()[axis]), shape[axis], align_corners);
  }
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == x.shape()[axis]) continue;
    const auto both = interpolate_planes(x, axis, std::span(places).subspan(axis), {.mode = mode});
    x = both ? *both : resample(x, axis, places[axis], {.mode = mode});
  }
  return x;
}

}  // namespace claret
