#pragma once

#include <cstdint>
#include <span>

#include "claret/array.hpp"

namespace claret::detail::fourier {

inline constexpr std::int64_t longest_transform = std::int64_t{1} << 30;

struct axis_length {
  int axis;
  std::int64_t length;  ///< The number of samples in time.
  std::int64_t kept;    ///< The most results that are wanted, from the first.
};

struct direction {
  bool inverse = false;
  bool real = false;  ///< Samples in time are real, and the last axis has half its spectrum.
};

/// A transform of any lengths without scaling, as a graph of passes. Along each axis, `x` is cut to
/// the samples that are needed, or padded with zeros.
expr transform(expr x, std::span<const axis_length> axes, direction way);

/// `x` cut, or padded with zeros, to `length` elements along `axis`.
expr resized(expr x, int axis, std::int64_t length);

}  // namespace claret::detail::fourier
