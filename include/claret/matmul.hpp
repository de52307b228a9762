#pragma once

#include <cstdint>
#include <string_view>

#include "claret/array.hpp"

namespace claret {

/// How products of f16 are computed. It means nothing for other types.
enum class f16_arithmetic : std::uint8_t {
  widened,  ///< In f32.
  native    ///< On a device with `cl_khr_fp16`, in f16 for 32 terms at a time; those sums in f32.
};

/// The matrix product, as `numpy.matmul`: the last two axes are the matrices, those before them
/// broadcast, and a vector counts as a row on the left and as a column on the right.
///
/// Views and casts of the operands are read in place, and elementwise work on the result joins its
/// kernel.
expr matmul(expr a, expr b, f16_arithmetic arithmetic = f16_arithmetic::widened);

/// `a[i] * b[j]` for all elements of `a` and `b`, each flattened.
expr outer(expr a, expr b);

/// As `numpy.einsum`, such as "bij,bkj->bik". It is one `matmul` of views of the operands.
expr einsum(std::string_view subscripts, expr a, expr b,
            f16_arithmetic arithmetic = f16_arithmetic::widened);

}  // namespace claret
