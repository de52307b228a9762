#pragma once

#include <vector>

#include "linalg/block.hpp"

namespace claret::detail {

/// The values ascend, for each matrix in turn, and the vectors are columns.
struct eigensystem {
  std::vector<double> values;
  block vectors;
};

/// Of a finite Hermitian matrix with both triangles, in a whole allocation, which it spoils.
/// Unless `with_vectors` is set, the vectors are unspecified.
eigensystem eigensystem_of(const block& a, bool with_vectors);

/// Of real symmetric tridiagonal matrices. `bands` has the diagonal in its first column, and the
/// subdiagonal at the top of its second.
eigensystem tridiagonal_eigensystem(const block& bands);

}  // namespace claret::detail
