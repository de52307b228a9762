#pragma once

#include "claret/array.hpp"

namespace claret {

/// The sum of all elements. Booleans and integers sum in 64 bits.
expr sum(expr a);

/// `sum(conj(a) * b)` over all elements.
expr vdot(expr a, expr b);

/// The 2-norm of all elements, without overflow or underflow on the way.
expr norm(expr a);

}  // namespace claret
