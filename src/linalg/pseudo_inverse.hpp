#pragma once

#include "claret/linalg.hpp"
#include "linalg/operands.hpp"

namespace claret::detail {

/// The pseudo-inverse is `left * right`. Applied one after the other, they keep residuals small.
struct pseudo_inverse {
  block left;
  block right;
};

pseudo_inverse pseudo_inverse_of(const operand& given, const rank_options& options);

/// The `rtol` in force. It refuses bad tolerances.
double relative_cutoff(const operand& given, const rank_options& options);

}  // namespace claret::detail
