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

/// `x` has its channels last, whatever order `geometry` asks of the result. `weights` is a matrix
/// of (taps * channels / groups, outputs).
expr slide_window(window_job job, const window_geometry& geometry, expr x,
                  std::optional<expr> weights = {}, std::int64_t groups = 1);

}  // namespace claret::detail
