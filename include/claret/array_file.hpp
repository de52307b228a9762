#pragma once

#include <filesystem>

#include "claret/array.hpp"

// Dense arrays in whichever format a file's name asks for.
namespace claret {

bool is_npy(const std::filesystem::path& path);

/// Any file that `write_array` writes.
array read_array(const std::filesystem::path& path, const device& target = default_device());

/// As `.npy`; for `.csv` and `.txt` a real vector with one number on each line; or else as a Matrix
/// Market file.
void write_array(const std::filesystem::path& path, const expr& values);

}  // namespace claret
