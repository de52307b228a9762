#pragma once

#include <cstdint>

#include "claret/array.hpp"

// A basis has one vector in each row. Only the first `count` rows are read, where `count` is an i32
// on the device, so one traced step serves a basis that grows.
namespace claret::detail {

/// Room for `rows` vectors like `example`, with unspecified contents.
array empty_basis(std::int64_t rows, const expr& example);

/// `vdot(basis[j], w)` for each row, and zero from `count` on.
expr basis_dots(const expr& basis, const expr& count, const expr& w);

/// The sum of `weights[j] * basis[j]`. Elementwise work and sums on it join its kernel.
expr basis_combination(const expr& basis, const expr& count, const expr& weights);

}  // namespace claret::detail
