#pragma once

#include <cstdint>

namespace claret::detail {

/// The extents of an NCHW tensor that lives in an RGBA image, four channels to a pixel.
/// They are all zero for an ordinary buffer.
struct image_shape {
  std::int32_t batches = 0;
  std::int32_t channels = 0;
  std::int32_t rows = 0;
  std::int32_t columns = 0;

  explicit operator bool() const { return channels > 0; }
  std::int64_t width() const { return (std::int64_t{channels} + 3) / 4 * columns; }
  std::int64_t height() const { return std::int64_t{batches} * rows; }
};

}  // namespace claret::detail
