#pragma once

#include <cstdint>
#include <span>

#include "claret/array.hpp"
#include "claret/matmul.hpp"
#include "claret/shape.hpp"

// Layers of neural networks. A tensor has the axes (batch, channels, space...), or with
// `channels_last` (batch, space..., channels), which is the faster order. Elementwise work on a
// result joins its kernel.
namespace claret {

/// How a window moves. Each list has an entry for each axis of space, one for all, or none.
struct window_options {
  dims strides{};
  dims dilations{};
  pad_widths padding{};
  bool channels_last = false;
};

/// Cross-correlation, as in PyTorch. In either order of `x`, `weights` has the axes (outputs,
/// channels / groups, window...).
expr conv(expr x, expr weights, const window_options& options = {}, std::int64_t groups = 1,
          f16_arithmetic arithmetic = f16_arithmetic::widened);

/// The adjoint of `conv`, with `weights` of (channels, outputs / groups, window...). The padding is
/// cut off the result; where it is negative, zeros are added.
expr conv_transpose(expr x, expr weights, const window_options& options = {},
                    std::int64_t groups = 1, f16_arithmetic arithmetic = f16_arithmetic::widened);

/// The same weights for `conv`, which as an `array` lie in the order that it reads fastest.
expr pack_conv_weights(expr weights);

struct pool_options {
  window_options window{};      ///< The strides default to 1, not to the window's extents.
  bool ceil_mode = false;       ///< Whether a last window may reach beyond the padding.
  bool counts_padding = false;  ///< Whether padding counts in the divisor of an average.
};

expr max_pool(expr x, const dims& window, const pool_options& options = {});
expr average_pool(expr x, const dims& window, const pool_options& options = {});

enum class interpolation : std::uint8_t { nearest, linear, cubic };

struct resample_options {
  interpolation mode = interpolation::linear;
  double cubic_coefficient = -0.75;
  double spread = 1;              ///< Widens the filter, against aliasing.
  bool excludes_outside = false;  ///< If not, the edge elements repeat outwards.
};

/// The values of `x` at fractional `places` along one axis.
expr resample(expr x, std::int64_t axis, std::span<const double> places,
              const resample_options& options = {});

/// `x` stretched to `shape`. The outer edges of the corner elements stay in place, or with
/// `align_corners` their centres.
expr resize(expr x, const dims& shape, interpolation mode = interpolation::linear,
            bool align_corners = false);

/// These normalise tensors with the channels on axis 1: by given statistics of each channel, by
/// those of each channel of each sample, or by those of each group of its channels.
expr batch_norm(expr x, expr mean, expr variance, double epsilon = 1e-5);
expr instance_norm(expr x, double epsilon = 1e-5);
expr group_norm(expr x, std::int64_t groups, double epsilon = 1e-5);

/// One number for each channel, shaped to broadcast along axis 1 of a tensor of `rank` axes.
expr per_channel(expr values, int rank);

}  // namespace claret
