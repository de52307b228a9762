#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>

#include "claret/dtype.hpp"

// Elements of f32, f64, c64 or c128 on the host. A complex one has two parts, and a real one has
// one.
namespace claret::mpi::detail {

inline std::size_t part_bytes(dtype type) { return itemsize(real_type(type)); }

void widen(dtype type, std::span<const std::byte> elements, std::span<double> parts);
void narrow(std::span<const double> parts, dtype type, std::span<std::byte> elements);

std::complex<double> element_at(dtype type, std::span<const std::byte> elements,
                                std::int64_t index);

}  // namespace claret::mpi::detail
