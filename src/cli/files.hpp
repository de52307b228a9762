#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "claret/array.hpp"

namespace claret::cli {

/// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

/// What was read from `path`, but a vector for the single column of a Matrix Market file.
array as_vectors(const array& values, const std::filesystem::path& path);

/// What was read from `path`, which must be a matrix.
array as_matrix(array values, const std::filesystem::path& path);

// These refuse before a job that may be long what would lose its results afterwards.

/// Each must lie in a folder that exists, and no two may be the same file. An empty one is unused.
void require_writable(std::initializer_list<std::filesystem::path> outputs);

/// For a result that plain text cannot hold. `what` names it.
void refuse_plain_text(const std::filesystem::path& output, std::string_view what);

}  // namespace claret::cli
