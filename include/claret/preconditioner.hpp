#pragma once

#include <cstdint>
#include <string_view>

#include "claret/linear_operator.hpp"

namespace claret {

enum class preconditioner : std::uint8_t {
  automatic,
  none,
  jacobi,        ///< Divides by the diagonal, except where that is zero.
  row_scaling,   ///< Divides by the 2-norm of each row.
  chebyshev,     ///< A polynomial in the matrix, for definite ones.
  fsai,          ///< A factored sparse approximate inverse.
  ilu0,          ///< Incomplete LU on the pattern of the matrix.
  ic0,           ///< Incomplete Cholesky on that pattern, for Hermitian matrices.
  parilu,        ///< As `ilu0`, with parallel sweeps for the factors and for the solves.
  paric,         ///< The same for `ic0`.
  ilut,          ///< Incomplete LU with fill, chosen by size. It is factored on the host.
  amg,           ///< A V-cycle of smoothed-aggregation multigrid.
  block_jacobi,  ///< Multiplies by the inverses of the dense blocks on the diagonal.
};

/// The names are those of the command line. An unknown one is an `input_error`.
std::string_view name_of(preconditioner kind);
preconditioner preconditioner_named(std::string_view name);

struct preconditioner_options {
  /// Even if the Hermitian matrix is indefinite, as MINRES requires. `ilut`, `amg` and
  /// `block_jacobi` cannot be.
  bool positive_definite = false;

  int degree = 3;         ///< `chebyshev`: the products with the matrix, up to 8.
  int factor_sweeps = 4;  ///< `parilu` and `paric`: the passes that compute the factors.
  int solve_sweeps = 3;   ///< `parilu` and `paric`: the products that stand for a triangular solve.

  double drop_tolerance = 1e-4;  ///< `ilut`: smaller entries, relative to their row, are left out.
  int fill = 20;  ///< `ilut`: the entries that a row of each factor may have beyond the matrix's.

  int block_size = 8;  ///< `block_jacobi`: the rows of a block, up to 128.
};

/// An approximation of the inverse of `a`.
linear_operator make_preconditioner(preconditioner kind, const sparse_matrix& a,
                                    const preconditioner_options& options = {});

}  // namespace claret
