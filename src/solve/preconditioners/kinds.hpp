#pragma once

#include <cstdint>

#include "claret/preconditioner.hpp"

// Each of these takes a square matrix with at least one row, and options that have been checked.
namespace claret::detail {

using preconditioner_maker = linear_operator(const sparse_matrix&, const preconditioner_options&);

preconditioner_maker make_chebyshev, make_fsai, make_ilu0, make_ic0, make_parilu, make_paric,
    make_ilut, make_amg, make_block_jacobi;

/// Factoring a row on its own pattern takes time with the square of its length.
inline constexpr std::int64_t longest_factored_row = 4096;

}  // namespace claret::detail
