#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>

namespace claret::detail {

/// A 128-bit hash: wide enough to stand for its input as a cache key.
struct digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  friend auto operator<=>(const digest&, const digest&) = default;
};

digest digest_of(std::span<const std::byte> bytes);

template <class Range>
digest digest_of(const Range& values) {
  return digest_of(std::as_bytes(std::span(values)));
}

}  // namespace claret::detail
