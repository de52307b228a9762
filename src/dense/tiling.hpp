#pragma once

#include <cstdint>
#include <vector>

#include "claret/dtype.hpp"
#include "runtime/device_state.hpp"

namespace claret::detail {

struct product_size {
  std::int64_t batches;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t depth;  ///< The inner dimension.
};

enum class method : std::uint8_t {
  direct,    ///< No tiles: for tiny matrices.
  blocks,    ///< The CPU skeleton.
  dots,      ///< For a few results of many terms on a GPU. Each work-item takes one term of a tile.
  tiles,     ///< The portable GPU skeleton.
  warps,     ///< The same on NVIDIA's matrix units, where an item is a warp.
  stream,    ///< Those units fed straight from memory, for f32. Each warp takes 16 terms of a tile.
  pipeline,  ///< Those units fed by the copy engine, where an item is a warp too.
};

std::string_view name_of(method way);

/// A skeleton and its parameters. A work-group computes `rows` by `columns` results, `depth` terms
/// at a time, and each work-item holds `item_rows` by `item_columns` of them in registers.
struct tiling {
  detail::method method = method::direct;
  int rows = 1;
  int columns = 1;
  int depth = 1;
  int item_rows = 1;
  int item_columns = 1;
  int ahead = 1;  ///< The tiles that are being fetched at once, for `tiles` and `warps`.

  /// The parts of the inner dimension that different work-groups sum; 0 leaves that to the size.
  int slices = 0;

  tiling transposed() const {
    return {method, columns, rows, depth, item_columns, item_rows, ahead};
  }
  std::int64_t items() const { return std::int64_t{rows / item_rows} * (columns / item_columns); }
  std::int64_t group_size() const;
  std::int64_t tiles(const product_size& size) const;

  friend bool operator==(const tiling&, const tiling&) = default;
};

/// The real type in which products of `type` are summed. Integers wrap, so their sign is
/// immaterial.
dtype sum_type(dtype type);

/// The numbers that stand for one of `type` on the matrix units.
inline int parts_of(dtype type) { return type == dtype::f32 ? 3 : 1; }

constexpr std::int64_t round_up(std::int64_t number, std::int64_t unit) {
  return (number + unit - 1) / unit * unit;
}

/// The kinds of product that get a tiling of their own. A CPU has only `large`.
enum class shape_class : std::uint8_t { large, medium, small, tall, wide };

std::string_view name_of(shape_class shapes);
shape_class class_of(const device_info& device, const product_size& size);

/// The tilings that suit the device, from the default on. Those on matrix units are untried.
std::vector<tiling> candidates(const device_info& device, dtype type, shape_class shapes);

/// Whether a candidate works on this device.
bool is_usable(device_state& device, dtype type, const tiling& tile);

/// The tiling for a real product of elements of `type`.
tiling choose_tiling(device_state& device, dtype type, const product_size& size);

/// The same without matrix units.
tiling portable_tiling(const device_info& device, dtype type, const product_size& size);

/// The terms that one work-group sums: the whole depth, unless that leaves the device idle.
std::int64_t slice_depth(const device_info& device, const tiling& tile, const product_size& size);

}  // namespace claret::detail
