#pragma once

#include <cstddef>
#include <vector>

namespace claret::detail {

/// Smaller memory gains too little from huge pages to repay a system call.
inline constexpr std::size_t least_for_huge_pages = 4 << 20;

/// A hint for memory that is not yet written. Linux otherwise takes a fault for each 4 KiB, which
/// costs several times as much as filling them.
void prefer_huge_pages(void* start, std::size_t bytes);

/// An empty vector with room for what may be very many elements.
template <class T>
std::vector<T> room_for(std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  prefer_huge_pages(values.data(), count * sizeof(T));
  return values;
}

template <class T>
std::vector<T> host_zeros(std::size_t count) {
  std::vector<T> values = room_for<T>(count);
  values.resize(count);
  return values;
}

}  // namespace claret::detail
