#pragma once

#include "claret/matmul.hpp"
#include "codegen/function_library.hpp"

namespace claret::detail {

/// The most terms that are summed in f16 before their sum joins one in f32. A longer sum would lose
/// more than its operands' rounding has.
constexpr int half_run_length = 32;

/// Whether a sum of products that gives `type` is computed in f16.
bool computes_in_half(f16_arithmetic wanted, dtype type, const device_info& device);

/// Adds terms.cl to a kernel that sums products in `sum`.
void include_terms(function_library& library, dtype sum, bool in_half);

}  // namespace claret::detail
