#pragma once

#include "claret/solve.hpp"

namespace claret::cli {

/// Whether `a` is at least half full, and the options ask for nothing iterative.
bool suits_dense_solve(const sparse_matrix& a, const solve_options& options);

/// By LU if `a` is square, and else by least squares. Failure shows in the status.
solve_result solve_dense(const array& a, const array& b, const solve_options& options);

}  // namespace claret::cli
