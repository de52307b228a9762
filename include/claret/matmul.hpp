#pragma once

#include <string_view>

#include "claret/array.hpp"

namespace claret {

/// The matrix product, as `numpy.matmul`: the last two axes are the matrices, those before them
/// broadcast, and a vector counts as a row on the left and as a column on the right.
///
/// Views and casts of the operands are read in place, and elementwise work on the result joins its
/// kernel. f16 is summed in f32.
expr matmul(expr a, expr b);

/// `a[i] * b[j]` for all elements of `a` and `b`, each flattened.
expr outer(expr a, expr b);

/// As `numpy.einsum`, such as "bij,bkj->bik". It is one `matmul` of views of the operands.
expr einsum(std::string_view subscripts, expr a, expr b);

}  // namespace claret
