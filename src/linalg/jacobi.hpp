#pragma once

#include "linalg/eigh.hpp"

// The spectra of a whole batch of small square matrices in one launch. The matrices must be
// normalised, and are only read.
namespace claret::detail {

bool suits_jacobi(const block& a);

/// Of a Hermitian matrix with both triangles.
eigensystem jacobi_eigensystem(const block& a);

/// The right singular vectors, in ascending order of their values.
block jacobi_right_vectors(const block& a);

}  // namespace claret::detail
