#pragma once

#include <cstdint>

namespace support {

/// The bytes of all the buffers and images that the driver holds for this process. They are counted
/// between claret and OpenCL, so no mistake in claret's own books can hide any.
std::int64_t device_bytes();

}  // namespace support
