#pragma once

#include <filesystem>
#include <system_error>

#include "claret/error.hpp"

namespace claret::cli {

/// Refuses an output file that cannot be written, before a job that may be long.
inline void require_folder_of(const std::filesystem::path& output) {
  std::error_code unknown;
  if (output.has_parent_path() && !std::filesystem::is_directory(output.parent_path(), unknown)) {
    throw input_error("cannot write " + output.string() + ": its folder does not exist");
  }
}

}  // namespace claret::cli
