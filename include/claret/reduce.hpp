#pragma once

#include <concepts>
#include <cstdint>
#include <optional>

#include "claret/array.hpp"

// With `keepdims`, reduced axes stay as axes of extent 1, so the result broadcasts against `a`.
namespace claret {

/// The axes to reduce: one, a list, or with `{}` all. Negative ones count from the end.
struct axis_set {
  axis_set() = default;
  axis_set(const dims& axes) : chosen(axes) {}
  template <std::integral... Axes>
  axis_set(Axes... axes) : chosen(dims(axes...)) {}

  std::optional<dims> chosen;
};

/// Booleans and integers are summed and multiplied in 64 bits.
expr sum(expr a, const axis_set& axes = {}, bool keepdims = false);
expr prod(expr a, const axis_set& axes = {}, bool keepdims = false);

/// A NaN wins. An empty axis is an error.
expr min(expr a, const axis_set& axes = {}, bool keepdims = false);
expr max(expr a, const axis_set& axes = {}, bool keepdims = false);

/// The first place of the extreme, as i64. Over several axes it counts in row-major order.
expr argmin(expr a, const axis_set& axes = {}, bool keepdims = false);
expr argmax(expr a, const axis_set& axes = {}, bool keepdims = false);

expr any(expr a, const axis_set& axes = {}, bool keepdims = false);
expr all(expr a, const axis_set& axes = {}, bool keepdims = false);

/// `sum(conj(a) * b)` over all elements.
expr vdot(expr a, expr b);

/// Running results along an axis, or without one along the flattened array.
expr cumsum(expr a, std::optional<std::int64_t> axis = {});
expr cumprod(expr a, std::optional<std::int64_t> axis = {});

expr mean(expr a, const axis_set& axes = {}, bool keepdims = false);

struct variance_options {
  double ddof = 0;  ///< The divisor is the number of elements less this.
  bool keepdims = false;
};

expr var(expr a, const axis_set& axes = {}, const variance_options& options = {});
expr std(expr a, const axis_set& axes = {}, const variance_options& options = {});

inline constexpr std::nullopt_t frobenius = std::nullopt;

/// As `numpy.linalg.norm`. Without an order it is the 2-norm of all the elements over `axes`,
/// which neither overflows nor underflows on the way. Over two axes, the orders 1 and infinity and
/// their negatives are matrix norms.
expr norm(expr a, std::optional<double> order = {}, const axis_set& axes = {},
          bool keepdims = false);

expr softmax(expr a, const axis_set& axes = -1);
expr log_softmax(expr a, const axis_set& axes = -1);
expr logsumexp(expr a, const axis_set& axes = {}, bool keepdims = false);

/// `(a - mean) / sqrt(var + epsilon)`. A scale and a shift written after it join its kernel.
expr layer_norm(expr a, const axis_set& axes = -1, double epsilon = 1e-5);

}  // namespace claret
