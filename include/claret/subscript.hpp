#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

namespace claret {

class expr;

namespace detail {
struct node;
using node_ptr = std::shared_ptr<const node>;
}  // namespace detail

/// Python's `start:stop:step`. Negative bounds count from the end; `slice{}` is a whole axis.
struct slice {
  std::optional<std::int64_t> start{};
  std::optional<std::int64_t> stop{};
  std::int64_t step = 1;
};

/// Adds an axis of extent 1.
inline constexpr struct newaxis_t {
} newaxis;

/// Python's `...`: all the axes that the other subscripts leave.
inline constexpr struct ellipsis_t {
} ellipsis;

/// What selects along one axis, or for a mask along as many as it has.
struct subscript {
  template <std::integral Integer>
  subscript(Integer index) : choice(static_cast<std::int64_t>(index)) {}
  subscript(const slice& range) : choice(range) {}
  subscript(newaxis_t tag) : choice(tag) {}
  subscript(ellipsis_t tag) : choice(tag) {}

  /// Integers on the device, of any rank, or a mask of booleans.
  subscript(const expr& indices);

  std::variant<std::int64_t, slice, newaxis_t, ellipsis_t, detail::node_ptr> choice;
};

}  // namespace claret
