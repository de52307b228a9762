#pragma once

#include <cstdlib>
#include <filesystem>
#include <iostream>

/// The file on the command line, or else `usual` in the test data. If that is absent, the program
/// ends with the status that CTest takes for a skip.
inline std::filesystem::path data_file(int argc, char** argv, const std::filesystem::path& usual) {
  if (argc > 1) return argv[1];
  const char* const folder = std::getenv("CLARET_TEST_DATA");
  std::filesystem::path file = (folder != nullptr ? folder : "../../shared/data") / usual;
  if (!std::filesystem::exists(file)) {
    std::cout << "test data is missing: " << file << '\n';
    std::exit(77);
  }
  return file;
}
