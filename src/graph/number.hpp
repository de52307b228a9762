#pragma once

#include <array>
#include <cstddef>

#include "claret/dtype.hpp"

namespace claret::detail {

/// The type that kernels compute with: f32 for f16, and otherwise the type itself.
inline dtype arithmetic_type(dtype type) { return type == dtype::f16 ? dtype::f32 : type; }

/// False only for an integer outside the range of an integer `type`.
bool fits(const scalar& value, dtype type);

/// Throws `input_error` unless the value fits.
void require_fit(const scalar& value, dtype type);

/// `value` rounded to `type`, whose kind must be no earlier, as bytes of its arithmetic type.
std::array<std::byte, 16> argument_bytes(const scalar& value, dtype type);

}  // namespace claret::detail
