#include "mpi/numbers.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace claret::mpi::detail {

void widen(dtype type, std::span<const std::byte> elements, std::span<double> parts) {
  if (real_type(type) == dtype::f64) {
    std::ranges::copy(elements, std::as_writable_bytes(parts).begin());
    return;
  }
  for (std::size_t index = 0; index < elements.size() / sizeof(float); ++index) {
    float part = 0;
    std::memcpy(&part, &elements[index * sizeof part], sizeof part);
    parts[index] = part;
  }
}

void narrow(std::span<const double> parts, dtype type, std::span<std::byte> elements) {
  if (real_type(type) == dtype::f64) {
    std::ranges::copy(std::as_bytes(parts), elements.begin());
    return;
  }
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto part = static_cast<float>(parts[index]);
    std::memcpy(&elements[index * sizeof part], &part, sizeof part);
  }
}

std::complex<double> element_at(dtype type, std::span<const std::byte> elements,
                                std::int64_t index) {
  const std::size_t bytes = itemsize(type);
  std::array<double, 2> parts{};
  widen(type, elements.subspan(index * bytes, bytes), parts);
  return {parts[0], parts[1]};
}

}  // namespace claret::mpi::detail
