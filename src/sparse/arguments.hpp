#pragma once

#include <cstdint>
#include <string_view>

#include "claret/sparse.hpp"

// Checks and conversions of what users build matrices from. `who` is the caller's name.
namespace claret::detail {

void require_matrix_shape(std::string_view who, const dims& shape);
void require_same_device(std::string_view who, const device& one, const device& other);

/// That a result can have this many entries.
void require_room(std::int64_t entries);

/// The type of a sum or a product, whose operands must be on one device and `fit` in shape.
dtype common_type(std::string_view who, const sparse_matrix& a, const sparse_matrix& b, bool fit);

/// That `list`, the argument `what`, has one axis of this length and is on this device.
void require_list(std::string_view who, std::string_view what, const expr& list,
                  std::int64_t length, const device& home);

/// As a whole i32 buffer, in which numbers that were out of that range are negative.
array as_indices(std::string_view who, const expr& integers);

/// As a whole buffer of a type that sparse matrices have.
array as_values(std::string_view who, const expr& numbers);

}  // namespace claret::detail
