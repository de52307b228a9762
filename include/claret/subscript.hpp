#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <variant>

namespace claret {

/// Python's `start:stop:step`. Negative bounds count from the end; `slice{}` is a whole axis.
struct slice {
  std::optional<std::int64_t> start{};
  std::optional<std::int64_t> stop{};
  std::int64_t step = 1;
};

/// What selects along one axis.
struct subscript {
  template <std::integral Integer>
  subscript(Integer index) : choice(static_cast<std::int64_t>(index)) {}
  subscript(const slice& range) : choice(range) {}

  std::variant<std::int64_t, slice> choice;
};

}  // namespace claret
