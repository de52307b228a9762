#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "claret/program.hpp"

namespace claret::detail {

/// The whole of a source file or a binary.
std::string read_program_file(const std::filesystem::path& path);

/// `text`, which came from `file`, with the files that it includes in their places and with marks
/// of where each line is from. No cache, not even the driver's, can then miss a changed header.
std::string with_includes(std::string_view text, const std::filesystem::path& file,
                          const program_options& options);

}  // namespace claret::detail
