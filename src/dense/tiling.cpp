#include "dense/tiling.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "dense/nvidia/units.hpp"
#include "dense/winners.hpp"
#include "graph/layout.hpp"
#include "graph/number.hpp"

namespace claret::detail {
namespace {

bool uses_matrix_units(const tiling& tile) { return tile.method >= method::warps; }

double terms_of(const product_size& size) {
  return static_cast<double>(size.batches * size.rows * size.columns) *
         static_cast<double>(size.depth);
}

bool is_tiny(const device_info& device, const product_size& size) {
  const std::int64_t outputs = size.rows * size.columns;
  if (!device.gpu_skeletons) return outputs * size.depth <= 4096;
  return size.depth <= 32 && (outputs <= 512 || size.batches * outputs <= 16384);
}

// So few results that each work-item can hold them all, and terms enough to keep it busy.
std::optional<tiling> as_dots(const device_info& device, const product_size& size) {
  if (!device.gpu_skeletons || size.rows * size.columns > 64 || size.depth < 4096) return {};
  const auto rows = static_cast<int>(size.rows);
  const auto columns = static_cast<int>(size.columns);
  const auto group_size = static_cast<int>(std::min<std::int64_t>(256, device.max_work_group_size));
  return tiling{method::dots, rows, columns, group_size, rows, columns};
}

// With so few rows or columns that most of a tile would be wasted, memory is the limit.
bool is_sliver(const device_info& device, dtype type, const product_size& size) {
  if (!device.gpu_skeletons) {
    return size.columns * std::int64_t(itemsize(sum_type(type))) <= device.vector_bytes;
  }
  return std::min(size.rows, size.columns) <= 16 && std::max(size.rows, size.columns) > 64;
}

tiling narrowed(tiling tile, dtype type, const device_info& device, const product_size& size) {
  if (tile.method == method::direct) return tile;
  if (tile.method == method::blocks) {
    tile.item_rows = 12;
    tile.item_columns = device.vector_bytes / static_cast<int>(itemsize(sum_type(type)));
    return tile;
  }
  const bool is_tall = size.rows > size.columns;
  tile = is_tall ? tile : tile.transposed();
  const int factor = std::min(size.rows, size.columns) <= 8 ? 4 : 2;
  tile.columns /= factor;
  tile.item_rows /= factor;
  return is_tall ? tile : tile.transposed();
}

// Odd rows are stored number by number, which is fast only if neighbours have neighbouring columns.
constexpr tiling across_rows{method::tiles, 32, 128, 8, 16, 1};

bool is_bound_by_stores(const product_size& size) {
  return size.depth <= 16 && size.columns % 2 == 1 && size.rows >= across_rows.rows &&
         size.columns >= across_rows.columns;
}

// The pipeline may pack its operands, which for a convolution are all its patches. Those copies get
// a quarter of the device's memory at most. For f64 and for thinner products it gains less, so
// there they must be read often and be smaller still.
bool suits_pipeline(const device_info& device, dtype type, const product_size& size,
                    shape_class shapes) {
  const auto [shorter, longer] = std::minmax(size.rows, size.columns);
  const double elements = static_cast<double>(size.batches * (size.rows + size.columns)) *
                          static_cast<double>(size.depth);
  const bool has_room = 64 * elements <= static_cast<double>(device.global_memory);
  if (type == dtype::f64) return shapes == shape_class::large && shorter >= 512 && has_room;
  const double packed_bytes = 2.0 * parts_of(type) * elements;
  if (shapes != shape_class::medium)
    return shapes == shape_class::large &&
           4 * packed_bytes <= static_cast<double>(device.global_memory);
  const bool is_long = longer >= 1024 && size.depth >= 256 && terms_of(size) >= 0x1p30;
  return is_inexact(type) && shorter > 64 && is_long && has_room;
}

// Tasks run in rounds, with one to each compute unit. In elements of a stream: some 5,000 a
// microsecond.
double duration(const tiling& tile, const device_info& device, const product_size& size) {
  constexpr double per_task = 16e3;
  constexpr double per_fold = 45e3;
  const double per_term = tile.method == method::stream ? std::max(tile.rows, tile.columns) + 2
                                                        : (tile.rows * tile.columns / 256.0) + 24;
  const std::int64_t terms = slice_depth(device, tile, size);
  const std::int64_t slices = ceil_div(size.depth, terms);
  const std::int64_t rounds = ceil_div(tile.tiles(size) * slices, device.compute_units);
  return (static_cast<double>(rounds) * ((per_term * static_cast<double>(terms)) + per_task)) +
         (slices > 1 ? per_fold : 0);
}

// The variant that finishes soonest: a stream with longer tiles, or a pipeline with other ones.
tiling with_full_rounds(tiling tile, dtype type, const device_info& device,
                        const product_size& size) {
  constexpr double brief = 100e3;  // A variant would save too little for a program of its own.
  const bool streams = tile.method == method::stream;
  if (streams && duration(tile, device, size) < brief) return tile;
  const auto consider = [&](const tiling& other) {
    if (duration(other, device, size) < duration(tile, device, size)) tile = other;
  };
  for (tiling next = tile; streams ? next.depth > 16 : next.columns > 64; consider(next)) {
    if (streams) {
      (size.rows > size.columns ? next.rows : next.columns) *= 2;
      next.depth /= 2;
    } else {
      next.item_columns = next.columns /= 2;
    }
  }
  if (type != dtype::f16) return tile;
  // Tiles narrower than this one wait for the cache, which the estimate leaves out.
  constexpr tiling between{method::pipeline, 128, 192, 64, 16, 192};
  const double penalty = tile.columns < between.columns ? 1.1 : 1;
  return duration(between, device, size) < penalty * duration(tile, device, size) ? between : tile;
}

}  // namespace

std::string_view name_of(method way) {
  constexpr std::array names{"direct", "blocks", "dots", "tiles", "warps", "stream", "pipeline"};
  return names.at(std::to_underlying(way));
}

std::string_view name_of(shape_class shapes) {
  constexpr std::array names{"large", "medium", "small", "tall", "wide"};
  return names.at(std::to_underlying(shapes));
}

std::int64_t tiling::group_size() const {
  constexpr std::int64_t warp = 32;
  switch (method) {
    case method::dots: return depth;
    case method::tiles: return items();
    case method::warps: return items() * warp;
    case method::stream: return items() * (depth / 16) * warp;
    case method::pipeline: return (items() + 4) * warp;
    default: return 1;
  }
}

std::int64_t tiling::tiles(const product_size& size) const {
  return size.batches * ceil_div(size.rows, rows) * ceil_div(size.columns, columns);
}

dtype sum_type(dtype type) {
  if (is_inexact(type)) return arithmetic_type(real_type(type));
  return itemsize(type) == 8 ? dtype::u64 : dtype::u32;
}

shape_class class_of(const device_info& device, const product_size& size) {
  if (!device.gpu_skeletons) return shape_class::large;
  const auto tiles_of = [&](int side) { return tiling{method::tiles, side, side}.tiles(size); };
  const auto [shorter, longer] = std::minmax(size.rows, size.columns);
  const bool is_brief = size.depth <= 256 && tiles_of(128) < device.compute_units;
  if (shorter <= 32 && longer > 64 && (shorter <= 16 || !is_brief)) {
    return size.rows > size.columns ? shape_class::tall : shape_class::wide;
  }
  if (shorter <= 32 || tiles_of(32) <= device.compute_units ||
      tiles_of(64) * ceil_div(size.depth, 256) < device.compute_units) {
    return shape_class::small;
  }
  // Large products repay packing their operands.
  constexpr double least_terms = 0x1p29;
  const bool is_large = shorter >= 256 && size.depth >= 256 && terms_of(size) >= least_terms;
  return is_large ? shape_class::large : shape_class::medium;
}

bool is_usable(device_state& device, dtype type, const tiling& tile) {
  return !uses_matrix_units(tile) || has_matrix_units(device, tile.method, type);
}

tiling portable_tiling(const device_info& device, dtype type, const product_size& size) {
  if (is_tiny(device, size)) return {};
  const std::vector<tiling> list = candidates(device, type, class_of(device, size));
  const tiling tile = *std::ranges::find_if_not(list, uses_matrix_units);
  return is_sliver(device, type, size) ? narrowed(tile, type, device, size) : tile;
}

tiling choose_tiling(device_state& device, dtype type, const product_size& size) {
  // A short sum in f32 has so little error that the units' own would show.
  constexpr std::int64_t least_split_depth = 64;
  constexpr std::int64_t least_streamed_depth = 512;  // Two turns for each warp.
  const device_info& info = device.info();
  if (is_tiny(info, size)) return {};
  if (const std::optional<tiling> dots = as_dots(info, size)) return *dots;
  const shape_class shapes = class_of(info, size);
  std::vector<tiling> list = candidates(info, type, shapes);
  if (const std::optional<tiling> tuned = winner(device, type, shapes))
    list.insert(list.begin(), *tuned);
  if (parts_of(type) > 1 && size.depth < least_split_depth) std::erase_if(list, uses_matrix_units);
  const auto drop = [&](method way) {
    std::erase_if(list, [way](const tiling& each) { return each.method == way; });
  };
  if (!suits_pipeline(info, type, size, shapes)) {
    drop(method::pipeline);
  } else if (shapes == shape_class::medium) {
    list.insert(list.begin(), candidates(info, type, shape_class::large).front());
  }
  if (size.depth < least_streamed_depth) drop(method::stream);
  const tiling tile = *std::ranges::find_if(
      list, [&](const tiling& each) { return is_usable(device, type, each); });
  if (tile.method >= method::stream && type != dtype::f64)
    return with_full_rounds(tile, type, info, size);
  if (is_sliver(info, type, size)) return portable_tiling(info, type, size);
  const bool fits = across_rows.group_size() <= info.max_work_group_size;
  return tile.method == method::tiles && fits && is_bound_by_stores(size) ? across_rows : tile;
}

std::int64_t slice_depth(const device_info& device, const tiling& tile, const product_size& size) {
  if (tile.method == method::direct) return size.depth;
  std::int64_t slices = tile.slices;
  if (slices == 0 && size.depth > 256) {
    const bool is_gpu = device.gpu_skeletons;
    const std::int64_t resident = is_gpu ? std::max<std::int64_t>(512 / tile.group_size(), 1) : 1;
    const std::int64_t least_depth = is_gpu ? 128 : 2048;
    slices = std::min(resident * device.compute_units / tile.tiles(size), size.depth / least_depth);
  }
  return round_up(ceil_div(size.depth, std::max<std::int64_t>(slices, 1)), tile.depth);
}

}  // namespace claret::detail
