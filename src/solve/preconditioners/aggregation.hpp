#pragma once

#include "claret/sparse.hpp"

namespace claret::detail {

/// `I - weight * D^-1 A` on the strong couplings of `a`, with the weak ones moved to the diagonal.
/// Its pattern is the graph in which aggregates are found.
sparse_matrix filtered_jacobi(const sparse_matrix& a, const array& diagonal, double weight);

/// A matrix with one column for each aggregate, and ones in the rows of its members. A row without
/// neighbours in `graph` belongs to none.
sparse_matrix aggregates_of(const sparse_matrix& graph);

}  // namespace claret::detail
