#pragma once

#include <cstdint>
#include <utility>

#include "claret/sparse.hpp"

// Between the lengths of rows and their offsets.
namespace claret::detail {

expr row_lengths(const array& offsets);

inline std::int64_t mean_row(const sparse_matrix& a) {
  return a.rows() == 0 ? 0 : a.nnz() / a.rows();
}

/// How many work-items should share a row, where each has a part of the result to combine: a power
/// of two up to `most`, near the root of the usual length. Short rows and CPUs get one.
std::int64_t team_for_rows(const sparse_matrix& a, std::int64_t most);

/// As i32. They stop just past `max_sparse_size`.
array running_sums(const expr& lengths);

/// The same, and after a wait the last of them, which must be a size that a matrix can have.
std::pair<array, std::int64_t> offsets_for(const expr& lengths);

/// The entries of `a` whose boolean in `keeps` is true.
sparse_matrix kept_entries(const sparse_matrix& a, const expr& keeps);

}  // namespace claret::detail
