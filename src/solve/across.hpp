#pragma once

#include <vector>

#include "claret/linear_operator.hpp"

// All the processes that share an operator call these together, and get the same answer.
// For an operator that is not distributed they cost nothing extra.
namespace claret::detail {

/// The 2-norm of a whole vector, which neither overflows nor underflows on the way.
expr norm_across(const linear_operator& a, const expr& vector);

/// The sums of some numbers on the host. `home` is the device of the operator.
std::vector<float> count_across(const linear_operator& a, std::vector<float> counts,
                                const device& home);

/// The matrix that preconditioners are made from, or null: the whole, or this process's block.
const sparse_matrix* local_matrix(const linear_operator& a);

}  // namespace claret::detail
