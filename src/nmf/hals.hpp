#pragma once

#include "claret/array.hpp"

namespace claret::detail {

/// `factor` after one exact, non-negative least-squares step on each of its columns in turn.
/// `descent` is the loss's negative gradient, and `gram` its Hessian for one row.
expr hals_sweep(const expr& factor, const expr& descent, const expr& gram);

}  // namespace claret::detail
