#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "claret/sparse.hpp"

// Matrix Market files of every format, field and symmetry, plain or compressed with gzip. A bad
// file gives an `input_error` with its name, the line and the cause.
namespace claret {

/// Without a `type` the values are f64 or c128, or f32 or c64 on a device without f64. Repeated
/// entries are summed, and the zeros of an `array` file are left out.
sparse_matrix read_sparse(const std::filesystem::path& path, std::optional<dtype> type = {},
                          const device& target = default_device());

/// The same file as a dense matrix, or with one axis if it holds a `vector`. Integers become i64.
array read_dense(const std::filesystem::path& path, std::optional<dtype> type = {},
                 const device& target = default_device());

enum class symmetry : std::uint8_t { general, symmetric, skew_symmetric, hermitian };

struct market_options {
  /// Other than `general`, only the lower triangle is written. The matrix must have that symmetry.
  claret::symmetry symmetry = symmetry::general;
  bool pattern = false;  ///< For a sparse matrix: the positions without the values.
};

/// These write whole files or nothing, with values that read back exactly. A name that ends in
/// `.gz` is compressed. A vector becomes one column.
void write_matrix_market(const std::filesystem::path& path, const sparse_matrix& a,
                         const market_options& options = {});
void write_matrix_market(const std::filesystem::path& path, const expr& a,
                         const market_options& options = {});

}  // namespace claret
