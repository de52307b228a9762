#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace claret::detail {

/// Lets `write` fill a binary stream, then puts the result at `path` whole or not at all.
/// Throws `input_error` with the path and the cause.
void write_atomically(const std::filesystem::path& path,
                      const std::function<void(std::ostream&)>& write);

}  // namespace claret::detail
