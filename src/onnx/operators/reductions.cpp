#include <limits>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "onnx/operators/table.hpp"

namespace claret::onnx {
namespace {

using reducer = expr (*)(expr, const axis_set&, bool);

// `after(reduce(before(x)))`, in the type of `x`.
operator_row reduction(std::string_view type, reducer reduce, expr (*before)(expr) = nullptr,
                       expr (*after)(expr) = nullptr) {
  return {type, [=](const call& c) {
            const integers axes = c.list("axes", 1).value_or(integers());
            const bool all = axes.empty() && c.op.integer("noop_with_empty_axes", 0) == 0;
            expr x = c[0].dtype() == dtype::f16 ? astype(c[0], dtype::f32) : c[0];
            if (before != nullptr) x = before(x);
            x = reduce(x, all ? axis_set() : axis_set(dims(axes)),
                       c.op.integer("keepdims", 1) != 0);
            return astype(after != nullptr ? after(x) : x, c[0].dtype());
          }};
}

// The extreme of no floats is an infinity, and that of no booleans a truth value.
template <bool Largest>
expr extreme(expr x, const axis_set& axes, bool keeps) {
  if (x.size() > 0 || is_integer(x.dtype()))
    return Largest ? max(x, axes, keeps) : min(x, axes, keeps);
  if (x.dtype() == dtype::boolean) return Largest ? any(x, axes, keeps) : all(x, axes, keeps);
  const double infinity = std::numeric_limits<double>::infinity();
  return full_like(sum(x, axes, keeps), Largest ? -infinity : infinity);
}

operator_row search(std::string_view type, reducer find) {
  return {type, [=](const call& c) {
            const int axis = c.axis(0);
            const bool keeps = c.op.integer("keepdims", 1) != 0;
            if (c.op.integer("select_last_index", 0) == 0) return find(c[0], axis, keeps);
            return (c[0].shape()[axis] - 1) - find(flip(c[0], axis), axis, keeps);
          }};
}

operator_row global_pool(std::string_view type, reducer reduce) {
  return {type, [=](const call& c) { return reduce(c[0], axes_between(2, c[0].ndim()), true); }};
}

// Before opset 13, a row is everything from the axis on.
operator_row over_rows(std::string_view type, expr (*function)(expr, const axis_set&)) {
  return {type, [=](const call& c) {
            if (c.op.opset >= 13) return function(c[0], c.axis(-1));
            return function(c[0], axes_between(c.axis(1), c[0].ndim()));
          }};
}

expr hardmax(expr x, const axis_set& axes) {
  dims row = x.shape();
  for (int axis = 0; axis < row.size(); ++axis) {
    if (axis < (*axes.chosen)[0] || axis > axes.chosen->back()) row[axis] = 1;
  }
  const expr places = reshape(arange(row.product(), dtype::i64, x.device()), row);
  return astype(places == argmax(x, axes, true), x.dtype());
}

expr cumsum_operator(const call& c) {
  const int axis = axis_in(c.number_of(1).as<std::int64_t>(), c[0].ndim());
  const bool reverses = c.op.integer("reverse", 0) != 0;
  expr x = reverses ? flip(c[0], axis) : c[0];
  if (c.op.integer("exclusive", 0) != 0) {
    pad_widths widths(x.ndim());
    widths[axis].first = 1;
    std::vector<subscript> all_but_last(axis, slice{});
    all_but_last.emplace_back(slice{0, -1});
    x = pad(x, widths).at(all_but_last);
  }
  x = astype(cumsum(x, axis), x.dtype());
  return reverses ? flip(x, axis) : x;
}

}  // namespace

operator_rows reduction_operators() {
  return {
      reduction("ReduceSum", sum),
      reduction("ReduceProd", prod),
      reduction("ReduceMean", mean),
      reduction("ReduceMax", extreme<true>),
      reduction("ReduceMin", extreme<false>),
      reduction("ReduceL1", sum, abs),
      reduction("ReduceL2", sum, square, sqrt),
      reduction("ReduceSumSquare", sum, square),
      reduction("ReduceLogSum", sum, nullptr, log),
      reduction("ReduceLogSumExp", logsumexp),
      search("ArgMax", argmax),
      search("ArgMin", argmin),
      global_pool("GlobalAveragePool", mean),
      global_pool("GlobalMaxPool", max),
      over_rows("Softmax", softmax),
      over_rows("LogSoftmax", log_softmax),
      over_rows("Hardmax", hardmax),
      {"CumSum", cumsum_operator},
  };
}

}  // namespace claret::onnx
