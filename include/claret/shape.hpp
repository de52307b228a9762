#pragma once

#include <cstdint>
#include <vector>

#include "claret/array.hpp"

// All of these are views or fused loads: none launches a kernel of its own.
namespace claret {

/// One extent may be -1, for whatever makes the sizes equal.
expr reshape(expr a, const dims& shape);

/// Reverses the axes, or puts axis `axes[k]` at place `k`.
expr transpose(expr a);
expr transpose(expr a, const dims& axes);

expr broadcast_to(expr a, const dims& shape);
expr concatenate(std::vector<expr> parts, std::int64_t axis = 0);

/// The same elements, which as an `array` lie in a row-major buffer of their own.
expr copy(expr a);

}  // namespace claret
