#pragma once

#include "linalg/householder.hpp"

namespace claret::detail {

/// Returns the bands of `Q^H a Q` as two real columns, and sets the vectors of `q` and their
/// `inverse_taus`. It spoils `a`, which must be Hermitian, column-major and normalised.
block tridiagonalise(const block& a, const reflectors& q, const block& inverse_taus);

}  // namespace claret::detail
