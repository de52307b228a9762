#pragma once

#include "linalg/block_kernel.hpp"

namespace claret::detail {

/// `L` with `L L^H = a`, from the lower triangle of `a`.
block cholesky_of(const block& a, flaws& met);

/// Replaces `b` by `inverse(L L^H) * b`.
void solve_cholesky(const block& lower, const block& b);

}  // namespace claret::detail
