#pragma once

#include <cstdint>
#include <optional>

#include "dense/nn/geometry.hpp"

namespace claret::detail {

/// How window_strips.cl cuts up the last axis of a convolution's result.
struct strip_plan {
  static constexpr std::int64_t capacity = 24576;  ///< In elements, on a thread's stack.

  int pixels;            ///< The results that are summed at once.
  std::int64_t stretch;  ///< The results of one task, a multiple of that.
  std::int64_t places;   ///< The extent of the input under them.
};

/// For `inputs` channels in a group and up to `most_pixels` at once. Empty if no strip would fit.
std::optional<strip_plan> plan_strips(const window_geometry& walk, std::int64_t inputs,
                                      int most_pixels);

}  // namespace claret::detail
