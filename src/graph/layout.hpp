#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "claret/dims.hpp"

namespace claret::detail {

inline constexpr std::int64_t max_elements = std::int64_t{1} << 56;

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// Where the elements of an array lie in a flat sequence. Strides and offset count elements.
struct layout {
  dims shape;
  dims strides;
  std::int64_t offset = 0;

  static layout row_major(const dims& shape);

  /// Whether the elements follow each other in row-major order, from any offset.
  bool contiguous() const;

  /// The same walk over the fewest axes.
  layout collapsed() const;

  /// The same elements in a shape of equal size, if strides can express that.
  std::optional<layout> reshaped(const dims& new_shape) const;

  /// `new_shape` must be one that this shape broadcasts to.
  layout broadcast_to(const dims& new_shape) const;
};

/// The number of elements. Refuses negative extents and sizes past `max_elements`.
std::int64_t checked_size(const dims& shape);

/// NumPy's broadcasting. `operation` names the caller in errors, here and below.
dims broadcast_shapes(std::string_view operation, const dims& a, const dims& b);

/// `axis` counted from the front, where a negative one counts from the back.
int checked_axis(std::string_view operation, std::int64_t axis, const dims& shape);

}  // namespace claret::detail
