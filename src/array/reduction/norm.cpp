#include <cmath>
#include <list>

#include "array/reduction/reduced_axes.hpp"
#include "claret/elementwise.hpp"
#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::operation;
using detail::reduced_axes;

// Large, middling and small magnitudes are summed apart, each at a scale where its squares are
// safe (Blue, 1978). That takes one pass, where scaling by the maximum takes two.
class scaled_length {
 public:
  // All four are exponents of two.
  scaled_length(int large, int shrink, int small, int grow)
      : large_(square("large_square", fmt::format("m > 0x1.0p{}", large), shrink)),
        middle_(square("middle_square",
                       fmt::format("!(m > 0x1.0p{} || m < 0x1.0p{})", large, small), 0)),
        small_(square("small_square", fmt::format("m < 0x1.0p{}", small), grow)),
        // hypot would let an infinity hide a NaN.
        root_{.name = "root_of_squares",
              .arity = 3,
              .cost = 30,
              .floating = keep(fmt::format(
                  "b != b ? b : $hypot(sqrt(b), $hypot(sqrt(a) * 0x1.0p{}, sqrt(c) * 0x1.0p{}))",
                  -shrink, -grow))} {}

  expr operator()(const reduced_axes& over, const expr& a) const {
    const auto summed = [&](const operation& part) {
      return over.reduce("add", expr(make_elementwise(part, {a.node()}))).node();
    };
    return expr(make_elementwise(root_, {summed(large_), summed(middle_), summed(small_)}));
  }

 private:
  std::string_view keep(std::string formula) { return formulas_.emplace_back(std::move(formula)); }

  // The scaled square where the magnitude `m` meets `condition`, and else zero.
  operation square(std::string_view name, const std::string& condition, int scale) {
    const auto part = [&](std::string_view x) {
      return fmt::format("({} ? {} : (R)0.0) * 0x1.0p{}", condition, x, scale);
    };
    return {
        .name = name,
        .rule = detail::typing::real_part,
        .cost = 3,
        .floating = keep(fmt::format(" const R m = fabs(a), x = {}; return x * x;", part("a"))),
        .complex = keep(fmt::format(
            " const R m = @maximum(fabs(a.re), fabs(a.im)), x = {}, y = {}; return x * x + y * y;",
            part("a.re"), part("a.im")))};
  }

  std::list<std::string> formulas_;
  operation large_;
  operation middle_;
  operation small_;
  operation root_;
};

expr euclidean_length(const reduced_axes& over, const expr& a, dtype type) {
  // Never destroyed: expressions in static variables point at their operations.
  static const auto& in_single = *new scaled_length(40, -88, -50, 86);
  static const auto& in_double = *new scaled_length(400, -600, -400, 600);
  if (real_type(a.dtype()) == dtype::f32) return in_single(over, a);
  if (real_type(a.dtype()) == dtype::f64) return in_double(over, a);

  // Squares of the other types are safe as they are, and those of bytes are exact in single
  // precision.
  const expr x = detail::widened(a, itemsize(a.dtype()) == 1 ? dtype::f32 : type);
  return sqrt(over.reduce("add", detail::widened(x * x, type)));
}

expr extreme(const reduced_axes& over, double order, const expr& magnitudes) {
  if (order > 0 && over.count() == 0) return over.reduce("add", magnitudes);
  return over.reduce(order > 0 ? "maximum" : "minimum", magnitudes);
}

expr vector_norm(const reduced_axes& over, const expr& magnitudes, double order) {
  if (std::isinf(order)) return extreme(over, order, magnitudes);
  if (order == 0) return over.reduce("add", astype(magnitudes != 0, magnitudes.dtype()));
  if (order == 1) return over.reduce("add", magnitudes);
  return power(over.reduce("add", power(magnitudes, order)), 1 / order);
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
