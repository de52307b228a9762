#pragma once

#include <functional>

#include "claret/nmf.hpp"

namespace claret::detail {

/// V or its transpose, dense or sparse, as the update of one factor F sees it. The other factor is
/// G, and both have one column for each component, so that the matrix is near `F G^T`.
struct nmf_side {
  array values;  ///< The stored entries.

  /// The matrix times G.
  std::function<expr(const expr& g)> times;

  /// The same, with `G^T G` below it.
  std::function<expr(const expr& g)> times_and_gram;

  /// The same with other values in the places of the stored ones.
  std::function<expr(const expr& other_values, const expr& g)> replaced_times;

  /// `F G^T` in the places of the stored entries.
  std::function<expr(const expr& f, const expr& g)> model;
};

struct nmf_factors {
  array w;
  array h_t;     ///< The transpose of H.
  array kept{};  ///< What the error of one iteration shares with the updates of the next.
  array error{};
};

/// One algorithm: `prepare` completes the first factors, and `step` does one iteration.
struct nmf_updates {
  std::function<nmf_factors(const array& w, const array& h_t)> prepare;
  std::function<nmf_factors(const nmf_factors&)> step;
};

nmf_updates frobenius_updates(const nmf_side& v, const nmf_side& v_t, nmf_method method);
nmf_updates kullback_leibler_updates(const nmf_side& v, const nmf_side& v_t);

}  // namespace claret::detail
