#include "claret/tune.hpp"

#include <algorithm>
#include <cmath>

#include "claret/claret.hpp"
#include "dense/matmul.hpp"
#include "dense/winners.hpp"
#include "runtime/fail.hpp"
#include "runtime/stopwatch.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::product_size;
using detail::shape_class;
using detail::stopwatch;
using detail::tiling;

// A product of the class, sized to the device.
product_size typical_size(const device_info& device, shape_class shapes) {
  const auto side = [&](double tiles_per_unit, std::int64_t tile) {
    return tile * std::lround(std::ceil(std::sqrt(tiles_per_unit * device.compute_units)));
  };
  const std::int64_t large = std::max<std::int64_t>(side(7.7, 128), 768);
  const std::int64_t medium = side(1.9, 64);
  const std::int64_t small = side(0.8, 32);
  switch (shapes) {
    case shape_class::large: return {1, large, large, large};
    case shape_class::medium: return {1, medium, medium, medium};
    case shape_class::small: return {1, small, small, 512};
    case shape_class::tall: return {1, 2 * large, 32, large};
    default: return {1, 32, 2 * large, large};
  }
}

class trial {
 public:
  trial(const device& target, dtype type, const product_size& size)
      : a_(random::normal({size.rows, size.depth}, 1, type, target)),
        b_(random::normal({size.depth, size.columns}, 2, type, target)),
        expected_(detail::matmul_with(a_, b_, tiling{})) {}

  // Operations per second, or 0 if the candidate fails.
  double rate_of(const tiling& tile) try {
    // Another factor each time, so that a result left in pooled memory cannot pass for a new one.
    ++factor_;
    const auto run = [&] { return array(detail::matmul_with(a_, b_, tile) * factor_); };
    if (!is_right(run() / factor_)) return 0;

    constexpr double batch_seconds = 0.02;
    const auto seconds_each = [&](std::int64_t calls) {
      const stopwatch time;
      for (std::int64_t call = 0; call < calls; ++call) run();
      a_.device().wait();
      return time.seconds() / static_cast<double>(calls);
    };
    const auto calls = std::lround(std::ceil(batch_seconds / seconds_each(1)));
    const double seconds =
        std::min({seconds_each(calls), seconds_each(calls), seconds_each(calls)});
    return 2 * static_cast<double>(a_.size() * b_.shape()[1]) / seconds;
  } catch (const error&) {
    return 0;
  }

 private:
  bool is_right(const expr& actual) const {
    const dtype type = expected_.dtype();
    const double tolerance = type == dtype::f16 ? 4e-3 : type == dtype::f32 ? 1e-4 : 1e-12;
    return (max(abs(actual - expected_)) <= tolerance * max(abs(expected_))).item<bool>();
  }

  array a_;
  array b_;
  array expected_;  // From the skeleton without tiles.
  int factor_ = 0;
};

tuned_product search(const device& target, dtype type, shape_class shapes, double seconds,
                     const tune_options& options) {
  constexpr double least_gain = 1.03;  // Less is as likely to be noise.
  const product_size size = typical_size(target.info(), shapes);
  std::vector<tiling> list = candidates(target.info(), type, shapes);
  std::erase_if(list, [&](const tiling& tile) { return !is_usable(*target.state(), type, tile); });
  tuned_product found{.type = type,
                      .shapes = std::string(name_of(shapes)),
                      .size = {size.rows, size.columns, size.depth},
                      .candidates = static_cast<int>(list.size())};
  const stopwatch time;
  trial product(target, type, size);
  tiling best;
  for (const tiling& tile : list) {
    const double rate = product.rate_of(tile);
    if (found.tried++ == 0) found.default_rate = rate;
    if (rate == 0) ++found.rejected;
    if (rate >
        std::max(found.best_rate, found.best_rate > 0 ? least_gain * found.default_rate : 0)) {
      best = tile;
      found.best = to_string(tile);
      found.best_rate = rate;
    }
    if (options.on_progress) options.on_progress(found);
    if (time.seconds() > seconds) break;
  }
  // The default alone says nothing against the winner of an earlier, longer search.
  if (found.best_rate > 0 && found.tried > 1) store_winner(target.info(), type, shapes, best);
  return found;
}

}  // namespace

tune_result tune(const tune_options& options, const device& target) {
  const device_info& info = target.info();
  tune_result result{.file = detail::winners_file(info)};
  if (!(options.seconds > 0)) fail("tune: the time must be positive, but is {}", options.seconds);
  if (result.file.empty())
    fail("tune: there is no cache folder for the results; set CLARET_CACHE_DIR");

  std::vector<dtype> types{dtype::f32, dtype::f16};
  if (info.f64) types.insert(types.begin() + 1, dtype::f64);
  for (const dtype type : options.types) {
    if (!std::ranges::contains(types, type)) {
      fail("tune: {} is not among the real floating types of \"{}\"", name_of(type), info.name);
    }
  }
  if (!options.types.empty()) types = options.types;

  std::vector<std::pair<dtype, shape_class>> searches;
  const int classes = info.gpu_skeletons ? static_cast<int>(shape_class::wide) + 1 : 1;
  for (int shapes = 0; shapes < classes; ++shapes) {
    for (const dtype type : types) searches.emplace_back(type, static_cast<shape_class>(shapes));
  }
  const stopwatch time;
  for (auto left = static_cast<double>(searches.size()); const auto& [type, shapes] : searches) {
    const double seconds = options.seconds - time.seconds();
    if (seconds < 0) break;
    result.products.push_back(search(target, type, shapes, seconds / left--, options));
  }
  return result;
}

}  // namespace claret
