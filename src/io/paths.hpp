#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <string_view>

namespace claret::detail {

/// In any letter case.
inline bool has_extension(const std::filesystem::path& path, std::string_view lowercase) {
  return std::ranges::equal(path.extension().string(), lowercase,
                            [](unsigned char a, char b) { return std::tolower(a) == b; });
}

}  // namespace claret::detail
