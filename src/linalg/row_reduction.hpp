#pragma once

#include <cstdint>
#include <vector>

#include "linalg/householder.hpp"
#include "linalg/operands.hpp"

namespace claret::detail {

/// A matrix `Q` with orthonormal columns that takes most of the rows out of a very tall one.
///
/// A Householder panel has only one work-group. So the rows are cut into pieces, which are factored
/// as a batch and replaced by their triangles (Demmel, Grigori, Hoemmen and Langou, 2012).
class row_reduction {
 public:
  /// Returns the column-major copy `s` with `a = Q s`, and makes this that `Q`. It is the identity
  /// unless `a` is very tall.
  block shorten(block a);

  /// `Q^H b` and `Q s`. They may return their argument.
  block reduce(block b) const;
  block expand(block s) const;

  row_reduction matching(const right_sides& sides) const;

 private:
  struct round {
    reflectors q;  ///< Of all the pieces of each matrix in turn.
    std::int64_t pieces;
  };
  std::vector<round> rounds_;
};

}  // namespace claret::detail
