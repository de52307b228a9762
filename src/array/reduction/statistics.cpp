#include <algorithm>

#include "array/reduction/reduced_axes.hpp"
#include "claret/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::inexact_type;
using detail::reduced_axes;
using detail::widened;

expr average(const reduced_axes& over, expr terms, double ddof = 0) {
  return over.reduce("add", std::move(terms)) /
         std::max(static_cast<double>(over.count()) - ddof, 0.0);
}

expr squared_magnitude(const expr& x) {
  return is_complex(x.dtype()) ? real(x) * real(x) + imag(x) * imag(x) : x * x;
}

// From the deviations, since the difference of two large sums would cancel.
expr variance(const reduced_axes& over, const expr& x, double ddof) {
  return average(over, squared_magnitude(x - average(over, x)), ddof);
}

// What the four functions for real rows have in common.
struct real_rows {
  real_rows(std::string_view name, expr a, const axis_set& axes)
      : over(name, a.shape(), axes), type(inexact_type(a)), x(widened(std::move(a), type)) {
    if (is_complex(type)) detail::fail("{} is not defined for {}", name, name_of(type));
  }

  expr largest() const { return over.reduce(over.count() == 0 ? "add" : "maximum", x); }

  reduced_axes over;
  dtype type;
  expr x;
};

}  // namespace

expr mean(expr a, const axis_set& axes, bool keepdims) {
  const reduced_axes over("mean", a.shape(), axes);
  const dtype type = inexact_type(a);
  return over.finish(average(over, widened(std::move(a), type)), type, keepdims);
}

expr var(expr a, const axis_set& axes, const variance_options& options) {
  const reduced_axes over("var", a.shape(), axes);
  const dtype type = inexact_type(a);
  return over.finish(variance(over, widened(std::move(a), type), options.ddof), real_type(type),
                     options.keepdims);
}

expr std(expr a, const axis_set& axes, const variance_options& options) {
  const reduced_axes over("std", a.shape(), axes);
  const dtype type = inexact_type(a);
  return over.finish(sqrt(variance(over, widened(std::move(a), type), options.ddof)),
                     real_type(type), options.keepdims);
}

expr softmax(expr a, const axis_set& axes) {
  const real_rows rows("softmax", std::move(a), axes);
  const expr largest = rows.largest();
  // Where the stages are kernels of their own, computing these twice costs less than storing them.
  const auto weights = [&] { return exp(rows.x - largest); };
  return astype(weights() * (1 / rows.over.reduce("add", weights())), rows.type);
}

expr log_softmax(expr a, const axis_set& axes) {
  const real_rows rows("log_softmax", std::move(a), axes);
  const expr shifted = rows.x - rows.largest();
  return astype(shifted - log(rows.over.reduce("add", exp(shifted))), rows.type);
}

expr logsumexp(expr a, const axis_set& axes, bool keepdims) {
  const real_rows rows("logsumexp", std::move(a), axes);
  const expr largest = rows.largest();
  const expr shift = where(isfinite(largest), largest, 0);
  return rows.over.finish(log(rows.over.reduce("add", exp(rows.x - shift))) + shift, rows.type,
                          keepdims);
}

expr layer_norm(expr a, const axis_set& axes, double epsilon) {
  const real_rows rows("layer_norm", std::move(a), axes);
  const expr centred = rows.x - average(rows.over, rows.x);
  return astype(centred * (1 / sqrt(average(rows.over, centred * centred) + epsilon)), rows.type);
}

}  // namespace claret
