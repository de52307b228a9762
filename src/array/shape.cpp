#include "claret/shape.hpp"

#include <algorithm>
#include <bitset>
#include <numeric>

#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {

using detail::fail;
using detail::layout;
using detail::node_ptr;

namespace {

using axis_flags = std::bitset<max_rank>;

axis_flags axes_of(std::string_view operation, const dims& axes, const dims& shape) {
  axis_flags chosen;
  for (const std::int64_t axis : axes) chosen.set(detail::checked_axis(operation, axis, shape));
  if (std::cmp_not_equal(chosen.count(), axes.size())) {
    fail("{}: {} names an axis twice", operation, to_string(axes));
  }
  return chosen;
}

dims all_axes(const expr& a) {
  dims axes = a.shape();
  std::ranges::iota(axes, 0);
  return axes;
}

layout without(layout where, const axis_flags& axes) {
  for (int axis = where.shape.size() - 1; axis >= 0; --axis) {
    if (!axes[axis]) continue;
    where.shape.erase(axis);
    where.strides.erase(axis);
  }
  return where;
}

}  // namespace

expr reshape(expr a, const dims& shape) {
  dims resolved = shape;
  if (auto* const open = std::ranges::find(resolved, -1); open != resolved.end()) {
    *open = 1;
    const std::int64_t rest = detail::checked_size(resolved);
    if (rest > 0) *open = a.size() / rest;
  }
  if (detail::checked_size(resolved) != a.size()) {
    fail("reshape: the shape {} cannot become {}", to_string(a.shape()), to_string(shape));
  }
  return expr(make_reshape(std::move(a).node(), resolved));
}

expr ravel(expr a) { return reshape(std::move(a), {-1}); }

expr squeeze(expr a) {
  dims shape;
  std::ranges::remove_copy(a.shape(), std::back_inserter(shape), 1);
  return reshape(std::move(a), shape);
}

expr squeeze(expr a, const dims& axes) {
  const axis_flags dropped = axes_of("squeeze", axes, a.shape());
  for (int axis = 0; axis < a.ndim(); ++axis) {
    if (dropped[axis] && a.shape()[axis] != 1) {
      fail("squeeze: axis {} of the shape {} does not have extent 1", axis, to_string(a.shape()));
    }
  }
  const dims shape = without(layout_of(*a.node()), dropped).shape;
  return reshape(std::move(a), shape);
}

expr expand_dims(expr a, const dims& axes) {
  dims shape = a.shape();
  std::fill_n(std::back_inserter(shape), axes.size(), 1);
  const axis_flags added = axes_of("expand_dims", axes, shape);
  for (int axis = 0, old = 0; axis < shape.size(); ++axis) {
    shape[axis] = added[axis] ? 1 : a.shape()[old++];
  }
  return reshape(std::move(a), shape);
}

expr transpose(expr a) {
  dims axes = all_axes(a);
  std::ranges::reverse(axes);
  return transpose(std::move(a), axes);
}

expr transpose(expr a, const dims& axes) {
  const layout old = layout_of(*a.node());
  layout where{{}, {}, old.offset};
  unsigned used = 0;
  for (const std::int64_t axis : axes) {
    const int from = detail::checked_axis("transpose", axis, a.shape());
    used |= 1U << from;
    where.shape.push_back(old.shape[from]);
    where.strides.push_back(old.strides[from]);
  }
  if (axes.size() != a.ndim() || used + 1 != 1U << a.ndim()) {
    fail("transpose: {} is no order of the axes of the shape {}", to_string(axes),
         to_string(a.shape()));
  }
  return expr(with_layout(std::move(a).node(), where));
}

expr swapaxes(expr a, std::int64_t first, std::int64_t second) {
  dims axes = all_axes(a);
  std::swap(axes[detail::checked_axis("swapaxes", first, a.shape())],
            axes[detail::checked_axis("swapaxes", second, a.shape())]);
  return transpose(std::move(a), axes);
}

expr moveaxis(expr a, std::int64_t from, std::int64_t to) {
  const int moved = detail::checked_axis("moveaxis", from, a.shape());
  const int place = detail::checked_axis("moveaxis", to, a.shape());
  if (moved == place) return a;
  dims axes = all_axes(a);
  axes.erase(moved);
  axes.insert(place, moved);
  return transpose(std::move(a), axes);
}

expr flip(expr a) {
  const dims axes = all_axes(a);
  return flip(std::move(a), axes);
}

expr flip(expr a, const dims& axes) {
  const axis_flags reversed = axes_of("flip", axes, a.shape());
  std::vector<subscript> steps;
  steps.reserve(a.ndim());
  for (int axis = 0; axis < a.ndim(); ++axis)
    steps.emplace_back(slice{.step = reversed[axis] ? -1 : 1});
  return a.at(steps);
}

expr broadcast_to(expr a, const dims& shape) {
  if (detail::broadcast_shapes("broadcast_to", a.shape(), shape) != shape) {
    fail("broadcast_to: the shape {} does not broadcast to {}", to_string(a.shape()),
         to_string(shape));
  }
  return expr(make_broadcast(std::move(a).node(), shape));
}

expr diagonal(expr a, std::int64_t offset, std::int64_t first, std::int64_t second) {
  const axis_flags both = axes_of("diagonal", {first, second}, a.shape());
  const layout old = layout_of(*a.node());
  const int down = detail::checked_axis("diagonal", first, old.shape);
  const int across = detail::checked_axis("diagonal", second, old.shape);
  offset = std::clamp(offset, -old.shape[down], old.shape[across]);
  const std::int64_t top = std::max<std::int64_t>(-offset, 0);
  const std::int64_t left = std::max<std::int64_t>(offset, 0);
  const std::int64_t length = std::min(old.shape[down] - top, old.shape[across] - left);

  layout where = without(old, both);
  where.shape.push_back(length);
  where.strides.push_back(old.strides[down] + old.strides[across]);
  if (length > 0) where.offset += (top * old.strides[down]) + (left * old.strides[across]);
  return expr(with_layout(std::move(a).node(), where));
}

expr copy(expr a) { return expr(make_copy(std::move(a).node())); }

}  // namespace claret
