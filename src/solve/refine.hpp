#pragma once

#include "claret/solve.hpp"

namespace claret::detail {

/// A system with every choice made.
struct prepared_system {
  linear_operator A;
  solve_method method;        ///< Not `automatic`.
  linear_operator inner;      ///< What the method iterates on: `A`, or `A` in single precision.
  linear_operator M;          ///< The preconditioner for `inner`.
  bool single_inner = false;  ///< Whether the method's vectors are in single precision.
};

/// Solves for one vector `b`, from `x0` if that has a value, in the type of `b`. It fills the
/// result's `x`, status, iterations, residual and history; a failure to converge is only a status.
/// Of the options it reads the tolerances, the limit, `restart`, `history` and `callback`.
solve_result refine(const prepared_system& system, const array& b, const array& x0,
                    const solve_options& options);

}  // namespace claret::detail
