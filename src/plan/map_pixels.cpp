#include "plan/map_pixels.hpp"

#include <algorithm>

#include "plan/map_pixels.cl.hpp"

namespace claret::detail {
namespace {

grid grid_for(const image_shape& image, const device_info& device) {
  if (!device.gpu_skeletons) {
    return {.groups = {1, cpu_threads_for(device, extents_of(image).product()), 1}};
  }
  constexpr std::int64_t across = 16;  // Images lie in memory as squares.
  const std::int64_t down = std::clamp<std::int64_t>(device.max_work_group_size / across, 1, 16);
  return {{ceil_div(image.width(), across), ceil_div(image.height(), down), 1}, {across, down, 1}};
}

}  // namespace

dims extents_of(const image_shape& image) {
  return {image.batches, image.channels, image.rows, image.columns};
}

std::optional<image_shape> image_to_follow(const stage& out, std::int64_t size) {
  if (out.has(role::total) || out.folds()) return std::nullopt;
  for (const node* value : out.group().inlined) {
    const bool is_whole =
        value->image && value->size == size && extents_of(value->image).product() == size;
    if (is_whole && layout_of(*value).contiguous()) return value->image;
  }
  return std::nullopt;
}

void visit_pixels(kernel_writer& kernel, const device_info& device, const image_shape& image,
                  const visit_writer& write_hook) {
  const int spare = -image.channels & 3;
  if (image.channels >= 4) write_hook(kernel, "four_channels", {extents_of(image), 4, 1});
  if (spare > 0) write_hook(kernel, "one_channel", {extents_of(image)});
  kernel.define("HAS_WHOLE_PIXELS", image.channels >= 4 ? 1 : 0);
  kernel.define("SPARE_CHANNELS", spare);
  kernel.size("channels", image.channels);
  kernel.size("rows", image.rows);
  kernel.size("columns", image.columns);
  kernel.size("width", image.width());
  kernel.size("height", image.height());
  kernel.launch(map_pixels_cl, grid_for(image, device));
}

}  // namespace claret::detail
