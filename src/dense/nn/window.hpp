#pragma once

#include <cstdint>
#include <optional>

#include "dense/nn/geometry.hpp"

namespace claret::detail {

/// What the window skeleton makes of the elements under a window.
enum class window_job : std::uint8_t {
  mix,             ///< A weighted sum over the channels of a group.
  weigh,           ///< A weighted sum within each channel.
  maximum,         ///< This and the rest take no weights.
  average,         ///< Of the elements inside the tensor.
  padded_average,  ///< Of those inside its padding.
};

struct window_weights {
  expr matrix;  ///< Of (taps * channels / groups, outputs).
  std::int64_t groups;
  f16_arithmetic arithmetic;
};

/// `x` has its channels last, whatever order `geometry` asks of the result.
expr slide_window(window_job job, const window_geometry& geometry, expr x,
                  const std::optional<window_weights>& weights = {});

}  // namespace claret::detail
