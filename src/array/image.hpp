#pragma once

#include <string_view>

#include "claret/image.hpp"
#include "graph/node.hpp"

namespace claret::detail {

/// The image for a tensor, or none if the device has none of that size. Refuses shapes and types
/// that no image holds, in the name of `operation`.
image_shape image_for(std::string_view operation, const dims& shape, dtype type,
                      const device_info& device);

/// Whether it is all of an image in order, and no other view of one.
bool is_whole_image(const node& value);

/// An anchor or result like `value`, for which the plan allocates `image` in place of a buffer.
node_ptr stored_in(const image_shape& image, const node_ptr& value);

}  // namespace claret::detail
