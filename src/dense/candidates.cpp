#include <algorithm>

#include "dense/tiling.hpp"
#include "runtime/trial.hpp"

// Each list starts with the default. The tuner tries the rest in order, for as long as it has time.
namespace claret::detail {
namespace {

using enum method;
using enum shape_class;
using tilings = std::vector<tiling>;

// Sums take three quarters of the vector registers: 12 of 16, or 24 of AVX-512's 32.
tilings for_cpu(const device_info& device, dtype sum) {
  const int lanes = device.vector_bytes / static_cast<int>(itemsize(sum));
  const int scale = device.vector_bytes == 64 ? 2 : 1;
  const int usual = 2 * scale * lanes;
  return {{blocks, 96, 512, 256, 6, usual},  {blocks, 96, 528, 256, 4 * scale, 3 * lanes},
          {blocks, 48, 512, 512, 6, usual},  {blocks, 192, 512, 128, 6, usual},
          {blocks, 192, 512, 256, 6, usual}, {blocks, 96, 256, 256, 6, usual},
          {blocks, 96, 1024, 256, 6, usual}, {blocks, 96, 512, 256, 12, scale * lanes}};
}

tilings portable(const device_info& device, dtype sum, shape_class shapes) {
  switch (shapes) {
    case large: {
      // Integrated and mobile GPUs are short of registers, and NVIDIA's have the most.
      tilings roomy{{tiles, 128, 128, 16, 8, 8},
                    {tiles, 128, 128, 8, 16, 8},
                    {tiles, 128, 128, 8, 8, 8},
                    {tiles, 256, 128, 8, 16, 8}};
      if (is_nvidia(device)) std::swap(roomy[0], roomy[1]);
      tilings list = portable(device, sum, medium);
      const bool leads = !device.shares_host_memory && itemsize(sum) == 4;
      list.insert(leads ? list.begin() : list.end(), roomy.begin(), roomy.end());
      return list;
    }
    case medium:
      return {{tiles, 64, 64, 16, 4, 4}, {tiles, 64, 64, 8, 4, 4},   {tiles, 128, 64, 16, 8, 4},
              {tiles, 64, 64, 16, 4, 8}, {tiles, 128, 64, 16, 8, 8}, {tiles, 64, 64, 8, 8, 8},
              {tiles, 32, 32, 8, 4, 4}};
    case small:
      return {{tiles, 32, 32, 32, 2, 4}, {tiles, 32, 32, 16, 2, 4}, {tiles, 32, 32, 32, 2, 2},
              {tiles, 32, 32, 16, 4, 4}, {tiles, 16, 32, 32, 2, 2}, {tiles, 32, 32, 8, 4, 4}};
    default:
      return {{tiles, 128, 32, 16, 8, 4}, {tiles, 128, 32, 8, 8, 4}, {tiles, 128, 32, 16, 8, 4, 2},
              {tiles, 64, 32, 32, 4, 4},  {tiles, 64, 32, 16, 4, 4}, {tiles, 64, 32, 8, 8, 4}};
  }
}

tilings on_matrix_units(dtype type, shape_class shapes) {
  if (type == dtype::f64) {
    switch (shapes) {
      case large:
        return {{pipeline, 128, 64, 16, 32, 32},
                {pipeline, 128, 128, 16, 16, 128},
                {warps, 64, 64, 16, 32, 32}};
      case medium: return {{warps, 64, 64, 16, 32, 32}, {warps, 128, 64, 16, 64, 32}};
      case small: return {{warps, 32, 32, 32, 16, 16}};
      default: return {{warps, 128, 32, 16, 32, 32}, {warps, 64, 32, 32, 16, 32}};
    }
  }
  const bool is_half = type == dtype::f16;
  switch (shapes) {
    case large:
      if (is_half) return {{pipeline, 128, 256, 64, 16, 256}, {pipeline, 128, 128, 64, 16, 128}};
      return {{pipeline, 128, 128, 32, 16, 128}, {pipeline, 128, 64, 32, 16, 64}};
    case medium: return {{warps, 64, 64, 32, 32, 32}, {warps, 128, 64, 32, 32, 32}};
    case small:
      if (is_half) return {{warps, 32, 32, 64, 16, 16}, {warps, 32, 32, 32, 16, 16, 2}};
      return {{stream, 32, 32, 256, 32, 32}, {warps, 32, 32, 64, 16, 16}};
    default:
      if (is_half) return {{warps, 128, 32, 32, 16, 32}, {warps, 128, 32, 32, 32, 32}};
      return {{stream, 32, 32, 256, 32, 32}, {warps, 128, 32, 32, 16, 32}};
  }
}

bool fits(const device_info& device, dtype sum, const tiling& tile) {
  constexpr std::int64_t padding = 8;
  constexpr std::int64_t kept_for_totals = 4096;
  const std::int64_t staged = 2 * (tile.rows + tile.columns + padding) * tile.depth;
  return tile.group_size() <= device.max_work_group_size &&
         (staged * std::int64_t(itemsize(sum))) + kept_for_totals <= device.local_memory;
}

}  // namespace

std::vector<tiling> candidates(const device_info& device, dtype type, shape_class shapes) {
  const dtype sum = sum_type(type);
  if (!device.gpu_skeletons) return for_cpu(device, sum);
  tilings list = portable(device, sum, shapes);
  std::erase_if(list, [&](const tiling& tile) { return !fits(device, sum, tile); });
  if (list.empty()) list.emplace_back();
  if (is_inexact(type)) {
    const tilings faster = on_matrix_units(type, shapes);
    list.insert(list.begin(), faster.begin(), faster.end());
  }
  if (shapes == wide) std::ranges::transform(list, list.begin(), &tiling::transposed);
  return list;
}

}  // namespace claret::detail
