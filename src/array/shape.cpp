#include "claret/shape.hpp"

#include <algorithm>

#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {

using detail::fail;
using detail::layout;
using detail::node_ptr;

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

expr transpose(expr a) {
  dims axes;
  for (int axis = a.ndim() - 1; axis >= 0; --axis) axes.push_back(axis);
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

expr broadcast_to(expr a, const dims& shape) {
  if (detail::broadcast_shapes("broadcast_to", a.shape(), shape) != shape) {
    fail("broadcast_to: the shape {} does not broadcast to {}", to_string(a.shape()),
         to_string(shape));
  }
  return expr(make_broadcast(std::move(a).node(), shape));
}

expr concatenate(std::vector<expr> parts, std::int64_t axis) {
  if (parts.empty()) fail("concatenate: there is nothing to join");
  const dims first = parts.front().shape();
  const int along = detail::checked_axis("concatenate", axis, first);
  std::vector<node_ptr> inputs;
  for (expr& part : parts) {
    dims others = part.shape();
    if (others.size() == first.size()) others[along] = first[along];
    if (others != first) {
      fail("concatenate: the shapes {} and {} do not join along axis {}", to_string(first),
           to_string(part.shape()), axis);
    }
    inputs.push_back(std::move(part).node());
  }
  const dtype type = common_type(inputs);
  for (node_ptr& input : inputs) input = make_cast(std::move(input), type);
  return expr(make_concat(std::move(inputs), along));
}

expr copy(expr a) { return expr(make_copy(std::move(a).node())); }

}  // namespace claret
