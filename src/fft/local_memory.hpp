#pragma once

#include <cstdint>

#include "runtime/device_state.hpp"

namespace claret::detail::fourier {

/// The bytes of local memory that a kernel can declare. If the device reports fewer than `wanted`,
/// this finds out, once, whether its driver grants more, as NVIDIA's does on some cards.
std::int64_t local_memory_for(std::int64_t wanted, device_state& device);

}  // namespace claret::detail::fourier
