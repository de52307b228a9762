#pragma once

#include <cstdint>

#include "claret/array.hpp"

namespace claret::detail {

/// On a GPU, interpolates the real `x` along `axis` and the next, which get the extents `height`
/// and `width`. `table` has the type in which `x` is summed, and the shape (height + width, taps,
/// 2).
expr resize_planes(expr x, int axis, std::int64_t height, std::int64_t width, const array& table);

}  // namespace claret::detail
