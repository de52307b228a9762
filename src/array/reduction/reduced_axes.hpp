#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "claret/reduce.hpp"

namespace claret::detail {

/// Some axes of one shape, checked.
class reduced_axes {
 public:
  /// `name` is the caller's, for errors.
  reduced_axes(std::string_view name, const dims& shape, const axis_set& axes);

  bool contains(int axis) const { return (mask_ >> axis & 1U) != 0; }

  /// The shape with extent 1 on all other axes, and its number of elements.
  dims own_shape() const;
  std::int64_t count() const { return own_shape().product(); }

  /// `a`, which has this shape, combined by the operation `op`, with the axes kept.
  expr reduce(std::string_view op, expr a) const;

  /// A result of `reduce` as `type`, with or without the axes.
  expr finish(expr kept, dtype type, bool keepdims) const;

 private:
  dims kept_shape() const;
  expr reduce_nonempty(std::string_view op, expr a) const;

  std::string_view name_;
  dims shape_;
  unsigned mask_ = 0;
  bool whole_;  // No axes were named.
};

/// The running results of `op` along an axis, or along the flattened `a`, which must not be empty.
expr scanned(std::string_view op, expr a, std::optional<int> axis);

/// The type of a mean of `a`: its own if that is inexact, and else the default float.
dtype inexact_type(const expr& a);

/// `a` in the type in which a result of `type` is computed.
expr widened(expr a, dtype type);

}  // namespace claret::detail
