#pragma once

#include <filesystem>
#include <functional>

#include "claret/file_rows.hpp"

// What each format does for `claret/file_rows.hpp`.
namespace claret::detail {

/// Calls `use` with the rows in order, in pieces of a few megabytes.
void for_each_piece(const row_source& source, const std::function<void(const array&)>& use);

array read_npy_rows(const std::filesystem::path& path, const row_share& share,
                    const device& target);
array read_market_rows(const std::filesystem::path& path, const row_share& share,
                       const device& target);
array read_plain_rows(const std::filesystem::path& path, const row_share& share,
                      const device& target);

void write_npy_rows(const std::filesystem::path& path, const row_source& source);
void write_market_rows(const std::filesystem::path& path, const row_source& source);
void write_plain_rows(const std::filesystem::path& path, const row_source& source);

}  // namespace claret::detail
