#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "claret/sparse.hpp"

// Files whose contents need never be in memory at once.
namespace claret {

/// The rows from `first` up to, but without, `last`.
struct row_range {
  std::int64_t first = 0;
  std::int64_t last = 0;

  std::int64_t size() const { return last - first; }
  bool contains(std::int64_t row) const { return row >= first && row < last; }
};

/// Number `index` of `count` runs of rows, whose lengths differ by at most one.
struct row_share {
  int index = 0;
  int count = 1;

  row_range of(std::int64_t rows) const;
};

/// As the functions without a share, but they keep only its rows.
sparse_matrix read_sparse(const std::filesystem::path& path, const row_share& share,
                          std::optional<dtype> type, const device& target);
array read_array(const std::filesystem::path& path, const row_share& share, const device& target);

/// An array that is fetched a few rows at a time. A row may be asked for more than once.
struct row_source {
  dims shape;
  dtype type;
  std::function<array(const row_range&)> rows;
};

void write_array(const std::filesystem::path& path, const row_source& source);

}  // namespace claret
