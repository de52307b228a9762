#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "claret/file_rows.hpp"
#include "claret/matrix_market.hpp"

namespace claret::detail {

/// In the order of `symmetry`.
inline constexpr std::array<std::string_view, 4> symmetry_names{"general", "symmetric",
                                                                "skew-symmetric", "hermitian"};

template <class Value>
struct host_csr {
  std::vector<std::int32_t> offsets;
  std::vector<std::int32_t> indices;
  std::vector<Value> values;
};

/// The wanted rows of a file, with both triangles, sorted rows and no repeated entries.
struct market_matrix {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  bool is_vector = false;
  std::variant<host_csr<double>, host_csr<std::complex<double>>, host_csr<std::int64_t>> entries;
};

struct market_request {
  bool dense = false;       ///< Whether every element will be stored, so that zeros are kept.
  std::int64_t most_bytes;  ///< That the row offsets, or the dense elements, may take.
  row_share share{};        ///< The rows to keep.
};

/// Memory grows with what the file holds, not with what its header promises.
market_matrix parse_matrix_market(const std::filesystem::path& path, const market_request& request);

/// The value across the diagonal.
template <class Value>
Value mirrored(Value value, symmetry kind) {
  if constexpr (std::is_integral_v<Value>) {
    const auto bits = static_cast<std::uint64_t>(value);
    return static_cast<Value>(kind == symmetry::skew_symmetric ? 0 - bits : bits);
  } else {
    if constexpr (!std::is_floating_point_v<Value>) {
      if (kind == symmetry::hermitian) return std::conj(value);
    }
    return kind == symmetry::skew_symmetric ? -value : value;
  }
}

/// The first row of `column` that an `array` file lists.
constexpr std::int64_t first_listed_row(std::int64_t column, symmetry kind) {
  if (kind == symmetry::general) return 0;
  return kind == symmetry::skew_symmetric ? column + 1 : column;
}

}  // namespace claret::detail
