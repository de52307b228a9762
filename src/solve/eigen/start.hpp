#pragma once

#include <string_view>

#include "claret/eigsh.hpp"

namespace claret::detail {

struct eigen_start {
  array vector;  ///< Of norm 1, in the type of the answer.
  double rtol;

  /// The operator over `unit`, a power of two near its norm, so that squares stay in range.
  linear_operator scaled;
  double unit;
};

/// The 2-norm, for vectors whose squares are in range.
expr plain_norm(const expr& x);

/// Checks the operator and the options. `operation` names the caller in errors.
eigen_start start_for(std::string_view operation, const linear_operator& a,
                      const eigen_options& options);

}  // namespace claret::detail
