#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

#include "claret/error.hpp"

/// Gives `read` the bytes as a file. It may refuse them, but only by an error that names the file.
template <class Read>
int fuzz_reader(const std::uint8_t* bytes, std::size_t size, const Read& read) {
  static const std::filesystem::path path =
      std::filesystem::temp_directory_path() /
      ("claret-fuzz-" + std::to_string(std::random_device()()));
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(size));
  try {
    read(path);
  } catch (const claret::input_error& refusal) {
    if (!std::string_view(refusal.what()).contains(path.string())) std::abort();
  }
  std::filesystem::remove(path);
  return 0;
}
