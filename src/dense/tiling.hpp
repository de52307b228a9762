#pragma once

#include <cstdint>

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
  direct,  ///< No tiles: for tiny matrices.
  blocks,  ///< The CPU skeleton.
  tiles,   ///< The portable GPU skeleton.
};

/// A skeleton and its parameters. A work-group computes `rows` by `columns` results, `depth` terms
/// at a time, and each work-item holds `item_rows` by `item_columns` of them in registers.
struct tiling {
  detail::method method = method::direct;
  int rows = 1;
  int columns = 1;
  int depth = 1;
  int item_rows = 1;
  int item_columns = 1;

  /// The parts of the inner dimension that different work-groups sum; 0 leaves that to the size.
  int slices = 0;

  std::int64_t group_size() const;
  std::int64_t tiles(const product_size& size) const;

  friend bool operator==(const tiling&, const tiling&) = default;
};

/// The real type in which products of `type` are summed. Integers wrap, so their sign is
/// immaterial.
dtype sum_type(dtype type);

/// The tiling for a real product of elements of `type`.
tiling choose_tiling(device_state& device, dtype type, const product_size& size);

/// The terms that one work-group sums: the whole depth, unless that leaves the device idle.
std::int64_t slice_depth(const device_info& device, const tiling& tile, const product_size& size);

}  // namespace claret::detail
