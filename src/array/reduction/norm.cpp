#include <cmath>

#include "array/reduction/reduced_axes.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::reduced_axes;

// Large, middling and small magnitudes are summed apart, each at a scale where its squares are
// safe (Blue, 1978). One pass, where scaling by the maximum takes two.
expr scaled_length(const reduced_axes& over, const expr& a) {
  const bool single = real_type(a.dtype()) == dtype::f32;
  const double large = single ? 0x1p40 : 0x1p400;
  const double small = single ? 0x1p-50 : 0x1p-400;
  const double shrink = single ? 0x1p-88 : 0x1p-600;
  const double grow = single ? 0x1p86 : 0x1p600;

  const bool paired = is_complex(a.dtype());
  const expr x = real(a);
  const expr y = imag(a);
  const expr magnitude = paired ? maximum(abs(x), abs(y)) : abs(x);
  const expr zero = zeros({}, x.dtype(), x.device());
  const auto squares = [&](const expr& chosen, std::optional<double> scale) {
    const auto square = [&](const expr& part) {
      const expr kept = where(chosen, part, zero);
      const expr scaled = scale ? kept * *scale : kept;
      return scaled * scaled;
    };
    return over.reduce("add", paired ? square(x) + square(y) : square(x));
  };
  const expr is_large = magnitude > large;
  const expr is_small = magnitude < small;
  const expr middle = sqrt(squares(~(is_large | is_small), {}));
  const expr outer =
      hypot(sqrt(squares(is_large, shrink)) / shrink, sqrt(squares(is_small, grow)) / grow);
  // hypot would let an infinity hide a NaN.
  return where(middle == middle, hypot(middle, outer), middle);
}

expr euclidean_length(const reduced_axes& over, const expr& a, dtype type) {
  // Squares of these types are safe as they are, and those of bytes are exact in single precision.
  if (is_inexact(a.dtype()) && a.dtype() != dtype::f16) return scaled_length(over, a);
  const expr x = detail::widened(a, itemsize(a.dtype()) == 1 ? dtype::f32 : type);
  return sqrt(over.reduce("add", detail::widened(x * x, type)));
}

expr extreme(const reduced_axes& over, double order, const expr& magnitudes) {
  if (order > 0 && over.count() == 0) return over.reduce("add", magnitudes);
  return over.reduce(order > 0 ? "maximum" : "minimum", magnitudes);
}

expr raised(const expr& a, double p) { return exp(log(a) * p); }

expr vector_norm(const reduced_axes& over, const expr& magnitudes, double order) {
  if (std::isinf(order)) return extreme(over, order, magnitudes);
  if (order == 0) return over.reduce("add", astype(magnitudes != 0, magnitudes.dtype()));
  if (order == 1) return over.reduce("add", magnitudes);
  return raised(over.reduce("add", raised(magnitudes, order)), 1 / order);
}

expr matrix_norm(const expr& magnitudes, double order, const dims& axes) {
  if (!std::isinf(order) && std::abs(order) != 1) {
    fail(
        "norm: a matrix takes the orders 1 and infinity, not {}; leave the order out for the "
        "Frobenius norm, or use the singular values",
        order);
  }
  const int summed = std::isinf(order) ? 1 : 0;
  const expr sums = sum(magnitudes, axes[summed], true);
  return extreme(reduced_axes("norm", sums.shape(), axes[1 - summed]), order, sums);
}

}  // namespace

expr norm(expr a, std::optional<double> order, const axis_set& axes, bool keepdims) {
  const reduced_axes over("norm", a.shape(), axes);
  const dtype type = detail::inexact_type(a);
  const auto finish = [&](expr kept) {
    return over.finish(std::move(kept), real_type(type), keepdims);
  };
  const int rank = axes.chosen ? axes.chosen->size() : a.ndim();
  if (!order || (rank == 1 && order == 2)) return finish(euclidean_length(over, a, type));
  if (rank != 1 && rank != 2) fail("norm: an order needs one or two axes, not {}", rank);
  const expr magnitudes = abs(detail::widened(std::move(a), type));
  return finish(rank == 1 ? vector_norm(over, magnitudes, *order)
                          : matrix_norm(magnitudes, *order, axes.chosen.value_or(dims(0, 1))));
}

}  // namespace claret
