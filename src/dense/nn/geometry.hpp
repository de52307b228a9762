#pragma once

#include <cstdint>
#include <string_view>

#include "claret/nn.hpp"

namespace claret::detail {

/// A window's walk over a tensor, checked and with all defaults filled in. Each list has one entry
/// for each axis of space.
struct window_geometry {
  /// `operation` names the caller in errors. `output` stays empty until `place_windows`.
  window_geometry(std::string_view operation, const dims& tensor, const dims& extents,
                  const window_options& options);

  void place_windows(bool ceil_mode = false);

  int rank() const { return window.size(); }
  std::int64_t span(int axis) const { return ((window[axis] - 1) * dilations[axis]) + 1; }
  int channel_axis() const { return channels_last ? rank() + 1 : 1; }
  int space_axis(int axis) const { return axis + (channels_last ? 1 : 2); }
  dims result_shape(std::int64_t result_channels) const;

  std::string_view operation;
  bool channels_last;
  std::int64_t batch;
  std::int64_t channels;
  dims input, output, window, strides, dilations, before, after;
};

/// The same walk, but along one long line if each window is just the pixel of its result.
window_geometry straightened(window_geometry walk);

/// The same walk over one or two axes, where a line is a plane of one row.
window_geometry as_plane(window_geometry walk);

}  // namespace claret::detail
