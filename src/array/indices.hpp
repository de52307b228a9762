#pragma once

#include <cstdint>
#include <string_view>

#include "claret/array.hpp"

namespace claret::detail {

/// i32 if that holds every index below `extent`, since kernels handle twice as many of those at
/// once.
inline dtype index_type_for(std::int64_t extent) {
  return extent <= INT32_MAX ? dtype::i32 : dtype::i64;
}

/// 0, 1, ..., `extent` - 1 in that type.
expr indices_below(std::int64_t extent, const device& target);

/// `indices` as an array type of integers. `operation` names the caller in errors.
expr integer_indices(std::string_view operation, expr indices);

}  // namespace claret::detail
