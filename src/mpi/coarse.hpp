#pragma once

#include <cstdint>
#include <functional>

#include "claret/mpi.hpp"

namespace claret::mpi::detail {

/// Each rank factors a dense matrix of this order.
inline constexpr std::int64_t most_coarse_size = 8192;

/// What adds a coarse correction with about `size` unknowns to a preconditioner of `a.block()`.
/// `product` is that with `a`. The first use sets it up.
std::function<linear_operator::function(linear_operator::function)> coarse_coupling(
    const matrix& a, const linear_operator& product, std::int64_t size);

}  // namespace claret::mpi::detail
