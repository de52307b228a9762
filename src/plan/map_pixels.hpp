#pragma once

#include <optional>

#include "plan/map.hpp"

namespace claret::detail {

dims extents_of(const image_shape& image);

/// An image of `size` elements that the group reads in order, if visiting by pixels suits the
/// group.
std::optional<image_shape> image_to_follow(const stage& out, std::int64_t size);

/// Launches `kernel` with a hook that is called for the channels of each pixel together.
void visit_pixels(kernel_writer& kernel, const device_info& device, const image_shape& image,
                  const visit_writer& write_hook);

}  // namespace claret::detail
