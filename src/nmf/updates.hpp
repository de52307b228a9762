#pragma once

#include <functional>
#include <utility>

#include "claret/nmf.hpp"

namespace claret::detail {

/// V or its transpose, dense or sparse, as the update of one factor F sees it. The other factor is
/// G, and both have one column for each component, so that the matrix is near `F G^T`.
struct nmf_side {
  array values;  ///< The stored entries.

  /// The matrix times G, with these values in the places of the stored ones.
  std::function<expr(const expr& other_values, const expr& g)> times;

  /// `F G^T` in the places of the stored entries.
  std::function<expr(const expr& f, const expr& g)> model;

  /// If it is set: the matrix times G with `G^T G` below it, as one product.
  std::function<expr(const expr& g)> times_and_gram{};
};

/// The factors after an iteration, and the error before it, which the iteration finds on its way.
struct nmf_iteration {
  expr w;
  expr h_t;  ///< The transpose of H.
  expr error_before;
};

using nmf_step = std::function<nmf_iteration(const expr& w, const expr& h_t)>;

nmf_step frobenius_step(const nmf_side& v, const nmf_side& v_t, nmf_method method);
nmf_step kullback_leibler_step(const nmf_side& v, const nmf_side& v_t);

}  // namespace claret::detail
