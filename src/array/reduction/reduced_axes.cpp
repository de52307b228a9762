#include "array/reduction/reduced_axes.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "array/reduction/along_axis.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/elementwise.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

constexpr std::int64_t longest_single_row = 32768;

// The axes from the slowest to the fastest in memory, as far as the first operand tells.
dims memory_order(const node& value) {
  const node* source = &value;
  for (int depth = 0; depth < 16 && source->kind == node_kind::elementwise; ++depth) {
    const auto input = std::ranges::find(source->inputs, value.shape,
                                         [](const node_ptr& each) { return each->shape; });
    if (input == source->inputs.end()) break;
    source = input->get();
  }
  const layout where = layout_of(*source);
  dims order = value.shape;
  std::ranges::iota(order, 0);
  if (where.contiguous() || std::ranges::contains(where.strides, 0)) return order;
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::int64_t axis) { return std::abs(where.strides[axis]); });
  return order;
}

expr permuted(expr a, const dims& order) {
  return std::ranges::is_sorted(order) ? std::move(a) : transpose(std::move(a), order);
}

dims inverse_of(const dims& order) {
  dims inverse = order;
  for (int place = 0; place < order.size(); ++place) inverse[order[place]] = place;
  return inverse;
}

// Whether `a` is large, and its lines in memory are not along its last axis.
bool is_crossed(const expr& a, const dims& order) {
  return a.size() > longest_single_row && order.back() != a.ndim() - 1 &&
         a.shape()[order.back()] > 1 && a.shape()[order.back()] < a.size();
}

}  // namespace

reduced_axes::reduced_axes(std::string_view name, const dims& shape, const axis_set& axes)
    : name_(name), shape_(shape), whole_(!axes.chosen) {
  if (whole_) mask_ = (1U << shape.size()) - 1;
  for (const std::int64_t given : axes.chosen.value_or(dims())) {
    const int axis = checked_axis(name, given, shape);
    if (contains(axis)) fail("{}: axis {} is named twice", name, axis);
    mask_ |= 1U << axis;
  }
}

dims reduced_axes::own_shape() const {
  dims result = shape_;
  for (int axis = 0; axis < result.size(); ++axis) {
    if (!contains(axis)) result[axis] = 1;
  }
  return result;
}

dims reduced_axes::kept_shape() const {
  dims result = shape_;
  for (int axis = 0; axis < result.size(); ++axis) {
    if (contains(axis)) result[axis] = 1;
  }
  return result;
}

expr reduced_axes::reduce(std::string_view op, expr a) const {
  if (operation_named(op).formula(a.dtype()).empty())
    fail("{} is not defined for {}", name_, name_of(a.dtype()));
  if (count() == 1) return a;
  if (a.size() > 0) return reduce_nonempty(op, std::move(a));
  const bool is_extreme = op == "minimum" || op == "maximum";
  if (is_extreme && count() == 0)
    fail("{}: the shape {} has no elements to choose from", name_, to_string(shape_));
  const bool is_one = op == "multiply" || op == "bitwise_and";
  return full(kept_shape(), is_one ? 1 : 0, a.dtype(), a.device());
}

expr reduced_axes::reduce_nonempty(std::string_view op, expr a) const {
  const operation& combine = operation_named(op);
  dims order = memory_order(*a.node());
  if (count() == a.size() && (whole_ || a.size() > longest_single_row)) {
    // A total visits its operand in row-major order, so lines that lie otherwise are reduced first.
    if (is_crossed(a, order))
      a = reduced_axes(name_, shape_, order.back()).reduce(op, std::move(a));
    return reshape(expr(make_total(combine, std::move(a).node())), kept_shape());
  }

  // The reduced axes move together, in front of the kept ones that are fastest in memory.
  const auto is_kept = [&](std::int64_t axis) { return !contains(static_cast<int>(axis)); };
  auto* inner = order.end();
  while (is_kept(inner[-1]) || shape_[inner[-1]] == 1) --inner;
  std::stable_partition(order.begin(), inner, is_kept);

  dims shape = order;
  for (int place = 0; place < order.size(); ++place) shape[place] = kept_shape()[order[place]];
  const std::int64_t inner_size = shape.product(static_cast<int>(inner - order.begin()));
  const expr result(make_axis_reduction(combine, permuted(std::move(a), order).node(), count(),
                                        inner_size, shape));
  return permuted(result, inverse_of(order));
}

expr reduced_axes::finish(expr kept, dtype type, bool keepdims) const {
  dims shape;
  for (int axis = 0; axis < shape_.size(); ++axis) {
    if (keepdims || !contains(axis)) shape.push_back(contains(axis) ? 1 : shape_[axis]);
  }
  return reshape(astype(std::move(kept), type), shape);
}

expr scanned(std::string_view op, expr a, std::optional<int> axis) {
  const operation& combine = operation_named(op);
  const dims order = memory_order(*a.node());
  if (!axis) {
    // A scan reads its operand twice and in order, so a transposed one is best copied first.
    const node_ptr source = is_crossed(a, order) ? make_barrier(a.node()) : a.node();
    return expr(make_scan(combine, make_reshape(source, {a.size()}), a.size(), 1));
  }
  const dims inverse = inverse_of(order);
  const auto along = static_cast<int>(inverse[*axis]);
  a = permuted(std::move(a), order);
  return permuted(
      expr(make_scan(combine, a.node(), a.shape()[along], a.shape().product(along + 1))), inverse);
}

dtype inexact_type(const expr& a) {
  return is_inexact(a.dtype()) ? a.dtype() : default_float(a.node()->device);
}

expr widened(expr a, dtype type) { return astype(std::move(a), arithmetic_type(type)); }

}  // namespace claret::detail
