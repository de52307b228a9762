#pragma once

#include <cstddef>
#include <vector>

namespace claret::detail {

/// Smaller memory gains too little from huge pages to repay a system call.
inline constexpr std::size_t least_for_huge_pages = 4 << 20;

/// A hint for memory that is not yet written. Linux otherwise takes a fault for each 4 KiB, which
/// costs several times as much as filling them.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Reserves room in a vector or string for what may be very many elements.
template <class Container>
void make_room(Container& values, std::size_t count) {
  values.reserve(count);
  const std::size_t bytes = count * sizeof(typename Container::value_type);
  if (bytes >= least_for_huge_pages) prefer_huge_pages(values.data(), bytes);
}

template <class T>
std::vector<T> host_zeros(std::size_t count) {
  std::vector<T> values;
  make_room(values, count);
  values.resize(count);
  return values;
}

}  // namespace claret::detail
