#pragma once

#include <filesystem>

#include "claret/array.hpp"

namespace claret {

/// Reads a `.npy` file of any version, element order and byte order. A device without f64 gets f32
/// and c64 in place of f64 and c128.
array read_npy(const std::filesystem::path& path, const device& target = default_device());

/// Writes the file whole or not at all, as `numpy.save` would. The name is used as it is.
void write_npy(const std::filesystem::path& path, const expr& values);

}  // namespace claret
