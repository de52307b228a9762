#include "dense/tiling.hpp"

#include <algorithm>

#include "graph/layout.hpp"
#include "graph/number.hpp"
#include "plan/map.hpp"

namespace claret::detail {
namespace {

int covering(std::int64_t extent, int least, int most) {
  return static_cast<int>(power_of_two_from(std::clamp<std::int64_t>(extent, least, most)));
}

bool is_tiny(const device_info& device, const product_size& size) {
  const std::int64_t outputs = size.rows * size.columns;
  if (!device.gpu_skeletons) return outputs * size.depth <= 4096;
  return size.depth <= 32 && (outputs <= 512 || size.batches * outputs <= 16384);
}

// Three quarters of the vector registers hold sums: 12 of 16, or 24 of AVX-512's 32.
tiling for_cpu(const device_info& device, dtype sum, const product_size& size) {
  const int lanes = device.vector_bytes / static_cast<int>(itemsize(sum));
  const int most_vectors = device.vector_bytes == 64 ? 4 : 2;
  const int vectors = covering(ceil_div(size.columns, lanes), 1, most_vectors);
  const int item_rows = vectors == most_vectors ? 6 : 12;
  return {method::blocks, 96, 512, 256, item_rows, vectors * lanes};
}

std::int64_t local_bytes(const tiling& tile, dtype sum) {
  constexpr std::int64_t padding = 8;
  return 2 * (tile.rows + tile.columns + padding) * tile.depth *
         static_cast<std::int64_t>(itemsize(sum));
}

tiling for_gpu(const device_info& device, dtype sum, const product_size& size) {
  tiling tile{method::tiles, 128, 128, 16, 8, 8};
  if (size.columns <= 32 && size.rows > 64) {
    const int columns = covering(size.columns, 8, 32);
    tile = {method::tiles, 128, columns, 16, columns / 4, 4};
  } else if (size.rows <= 32 && size.columns > 64) {
    const int rows = covering(size.rows, 8, 32);
    tile = {method::tiles, rows, 128, 16, rows / 4, 4};
  } else if (std::min(size.rows, size.columns) <= 64 || itemsize(sum) == 8 ||
             tile.tiles(size) < 2L * device.compute_units) {
    tile = {method::tiles, 64, 64, 16, 4, 4};
    if (std::min(size.rows, size.columns) <= 32 ||
        tile.tiles(size) * ceil_div(size.depth, 256) < device.compute_units) {
      tile = {method::tiles, 32, 32, 32, 2, 4};
    }
  }
  constexpr std::int64_t kept_for_totals = 4096;
  while (local_bytes(tile, sum) + kept_for_totals > device.local_memory && tile.depth > 4) {
    tile.depth /= 2;
  }
  while (tile.group_size() > device.max_work_group_size) {
    (tile.rows / tile.item_rows > tile.columns / tile.item_columns ? tile.rows : tile.columns) /= 2;
  }
  return tile;
}

}  // namespace

std::int64_t tiling::group_size() const {
  return method == method::blocks ? 1 : rows / item_rows * (columns / item_columns);
}

std::int64_t tiling::tiles(const product_size& size) const {
  return size.batches * ceil_div(size.rows, rows) * ceil_div(size.columns, columns);
}

dtype sum_type(dtype type) {
  if (is_inexact(type)) return arithmetic_type(real_type(type));
  return itemsize(type) == 8 ? dtype::u64 : dtype::u32;
}

tiling choose_tiling(device_state& device, dtype type, const product_size& size) {
  const device_info& info = device.info();
  if (is_tiny(info, size)) return {};
  return info.gpu_skeletons ? for_gpu(info, sum_type(type), size)
                            : for_cpu(info, sum_type(type), size);
}

std::int64_t slice_depth(const device_info& device, const tiling& tile, const product_size& size) {
  if (tile.method == method::direct) return size.depth;
  std::int64_t slices = tile.slices;
  if (slices == 0) {
    const bool is_gpu = device.gpu_skeletons;
    const std::int64_t wanted =
        is_gpu ? device.compute_units * (512 / tile.group_size()) : device.compute_units;
    const std::int64_t least_depth = is_gpu ? 128 : 2048;
    slices = size.depth <= 256 ? 1 : std::min(wanted / tile.tiles(size), size.depth / least_depth);
  }
  return ceil_div(size.depth, std::max<std::int64_t>(slices, 1) * tile.depth) * tile.depth;
}

}  // namespace claret::detail
