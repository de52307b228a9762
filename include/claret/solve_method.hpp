#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace claret {

enum class solve_method : std::uint8_t {
  automatic,
  cg,        ///< For Hermitian positive definite matrices.
  minres,    ///< For Hermitian matrices, with a positive definite preconditioner.
  bicgstab,  ///< For any square matrix. It restarts when it breaks down.
  gmres,     ///< For any square matrix, in cycles of `restart` iterations.
  fgmres,    ///< The same, for a preconditioner that is not linear. It needs twice the memory.
  lsqr,      ///< For any shape: the least-squares solution of least norm.
  direct,    ///< Sparse LU on the host, for square matrices whose factors fit.
};

/// The names are those of the command line. An unknown one is an `input_error`.
std::string_view name_of(solve_method method);
solve_method method_named(std::string_view name);

enum class solve_status : std::uint8_t {
  converged,       ///< The true residual meets the tolerance.
  max_iterations,  ///< The limit came first.
  stagnated,       ///< More iterations no longer help, as when rounding bars the tolerance.
  breakdown,       ///< The method diverged or divided by zero.
  singular,        ///< The matrix has no inverse, to working precision.
  cancelled,       ///< The callback said so.
};

std::string_view name_of(solve_status status);

struct solve_progress {
  std::int64_t iterations;
  double residual;  ///< The method's own estimate, relative to the norm of b.
};

/// Returns whether to go on.
using solve_callback = std::function<bool(const solve_progress&)>;

}  // namespace claret
