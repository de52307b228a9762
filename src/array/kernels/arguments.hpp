#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "array/kernels/kernel_state.hpp"
#include "graph/node.hpp"

namespace claret::detail {

using use = kernel_argument::use;

inline bool is_written(const kernel_argument& given) { return given.target != nullptr; }

/// The form of the array that the kernel writes through `given`.
dtype written_type(const kernel_argument& given);
const dims& written_shape(const kernel_argument& given);

/// Whether parameter `index` takes `given` as a number, though it is an `expr`.
bool is_host_number(const kernel_state& kernel, std::size_t index, const kernel_argument& given);

/// The image that parameter `index` reads or writes, or none if it takes a buffer.
image_shape image_of(const kernel_state& kernel, std::size_t index, const kernel_argument& given,
                     const device_info& device);

/// These throw `input_error` unless the launch fits the kernel's signature and limits.
void check_arguments(const kernel_state& kernel, const device_state& device,
                     std::span<const kernel_argument> arguments);
launch_range checked_range(const kernel_state& kernel, const device_info& device,
                           const ndrange& range);

/// The type to which a number of type `given` is converted for parameter `index`.
dtype number_type(const kernel_state& kernel, std::size_t index, dtype given);

/// Room for the widest vector.
using value_storage = std::array<std::byte, 128>;

/// What the driver gets for an argument that is neither an array nor local memory.
std::span<const std::byte> value_bytes(const kernel_state& kernel, std::size_t index,
                                       const kernel_argument& given, value_storage& storage);

}  // namespace claret::detail
