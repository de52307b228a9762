#include <set>

#include "array/indexing/scatter.hpp"
#include "array/indexing/selection.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {
namespace {

// Whether the kernel that computes `value` would itself read `base`.
bool reads_directly(const node& value, const node& base) {
  std::vector<const node*> pending{&value};
  std::set<const node*> seen;
  while (!pending.empty()) {
    const node& next = *pending.back();
    pending.pop_back();
    if (&next == &base || (next.storage && next.storage == base.storage)) return true;
    if (next.kind >= node_kind::partials || !seen.insert(&next).second) continue;
    for (const node_ptr& input : next.inputs) pending.push_back(input.get());
  }
  return false;
}

// `values` with the rank of `shape`, to which they must broadcast.
expr aligned_with(expr values, const dims& shape) {
  while (values.ndim() > shape.size() && values.shape()[0] == 1) values = values(0);
  if (broadcast_shapes("set", values.shape(), shape) != shape) {
    fail("set: the shape {} does not broadcast to {}", to_string(values.shape()), to_string(shape));
  }
  dims ranked = values.shape();
  while (ranked.size() < shape.size()) ranked.insert(0, 1);
  return reshape(std::move(values), ranked);
}

node_ptr operand_for(const expr& base, expr values, const dims& shape) {
  node_ptr source = aligned_with(std::move(values), shape).node();
  // Setting the new values aside costs less than the copy of the whole array that it saves.
  if (reads_directly(*source, *base.node())) source = make_barrier(std::move(source));
  return make_broadcast(std::move(source), shape);
}

// The first index on each axis, if `view` is a box in a row-major array of `shape`.
std::optional<dims> corner_of(const layout& view, const dims& shape) {
  if (view.strides != layout::row_major(shape).strides) return std::nullopt;
  dims corner;
  for (int axis = 0; axis < shape.size(); ++axis) {
    corner.push_back(view.offset / view.strides[axis] % shape[axis]);
    if (corner.back() + view.shape[axis] > shape[axis]) return std::nullopt;
  }
  return corner;
}

// `box` at `corner`, with the elements of `base` around it. The axes before `axis` already agree.
expr framed(const expr& base, const dims& corner, expr box, int axis = 0) {
  if (axis == base.ndim()) return box;
  const auto part = [&](std::int64_t start, std::int64_t stop) {
    std::vector<subscript> subscripts(axis, slice{});
    subscripts.emplace_back(slice{start, stop});
    return base.at(subscripts);
  };
  const std::int64_t end = corner[axis] + box.shape()[axis];
  expr middle = framed(part(corner[axis], end), corner, std::move(box), axis + 1);
  return concatenate({part(0, corner[axis]), std::move(middle), part(end, base.shape()[axis])},
                     axis);
}

// A stencil rewrites most of an array from itself. As a new array, that is one pass and fuses with
// what follows. On CPUs the frame would cost the vector loads, and so more than it saves.
bool is_stencil(const expr& base, const layout& view, const expr& values) {
  return values.shape() == view.shape && 4 * values.size() > 3 * base.size() &&
         base.device().info().gpu_skeletons && reads_directly(*values.node(), *base.node());
}

expr with_view_replaced(const expr& base, const layout& view, expr values) {
  // A new whole array that is computed from the old one is an ordinary update, of one launch.
  const bool is_whole =
      values.shape() == view.shape && values.size() == base.size() && view.contiguous();
  if (is_whole && reads_directly(*values.node(), *base.node()))
    return copy(reshape(std::move(values), base.shape()));
  if (is_stencil(base, view, values)) {
    if (const auto corner = corner_of(view, base.shape()))
      return framed(base, *corner, std::move(values));
  }
  node_ptr source = operand_for(base, std::move(values), view.shape);
  return source->size == 0 ? base : expr(make_slice_update(base.node(), view, std::move(source)));
}

// A write through one mask needs no count, unless each selected place has values of its own.
bool is_blend(const selection& chosen, const expr& values) {
  if (chosen.indices.size() != 1 || chosen.indices.front().given.dtype() != dtype::boolean)
    return false;
  const int counted_axis = values.ndim() - 1 - (chosen.view.shape.size() - chosen.end_indexed);
  return counted_axis < 0 || values.shape()[counted_axis] == 1;
}

expr blend(const selection& chosen, const expr& old, expr values, writing how) {
  expr mask = chosen.indices.front().given;
  expr spread =
      squeeze(aligned_with(std::move(values), chosen.shape_around(1)), chosen.first_indexed);
  for (int axis = 0; axis < mask.ndim(); ++axis) spread = expand_dims(spread, chosen.first_indexed);
  for (int axis = chosen.end_indexed; axis < old.ndim(); ++axis) mask = expand_dims(mask, -1);
  return where(mask, how == writing::add ? old + spread : spread, old);
}

expr updated(const expr& base, const std::vector<subscript>& subscripts, expr values, writing how) {
  const selection chosen(layout::row_major(base.shape()), subscripts);
  values = astype(std::move(values), base.dtype());
  if (chosen.indices.empty() || is_blend(chosen, values)) {
    const expr old(make_view(base.node(), chosen.view));
    if (!chosen.indices.empty())
      return with_view_replaced(base, chosen.view, blend(chosen, old, values, how));
    return with_view_replaced(base, chosen.view, how == writing::add ? old + values : values);
  }

  const expr rows = chosen.rows(base.device(), true);
  node_ptr source = operand_for(base, std::move(values), chosen.shape_around(rows.shape()));
  if (source->size == 0) return base;
  const scatter_target target{chosen.view, chosen.view.shape.product(0, chosen.first_indexed),
                              chosen.view.shape.product(chosen.first_indexed, chosen.end_indexed),
                              chosen.view.shape.product(chosen.end_indexed)};
  return expr(make_scatter(base.node(), target, ravel(rows).node(), std::move(source), how));
}

}  // namespace
}  // namespace detail

// Two statements each, so that no temporary still holds the array when it is assigned.
void array::set(const std::vector<subscript>& subscripts, expr value) {
  expr result = detail::updated(*this, subscripts, std::move(value), detail::writing::replace);
  *this = std::move(result);
}

void array::add_at(const std::vector<subscript>& subscripts, expr value) {
  if (kind_of(value.dtype()) > kind_of(dtype()) && is_inexact(value.dtype())) {
    detail::fail("add_at: {} does not fit an array of {}", name_of(value.dtype()),
                 name_of(dtype()));
  }
  expr result = detail::updated(astype(*this, detail::arithmetic_type(dtype())), subscripts,
                                std::move(value), detail::writing::add);
  result = astype(std::move(result), dtype());
  *this = std::move(result);
}

}  // namespace claret
