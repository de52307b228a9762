#include "array/indices.hpp"

#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/node.hpp"
#include "runtime/fail.hpp"

namespace claret {

expr detail::indices_below(std::int64_t extent, const device& target) {
  auto made = std::make_shared<node>(node_kind::iota, index_type_for(extent), extent);
  made->device = target.state();
  return expr(std::move(made));
}

expr detail::integer_indices(std::string_view operation, expr indices) {
  const dtype type = indices.dtype();
  if (!is_integer(type)) fail("{}: indices must be integers, not {}", operation, name_of(type));
  return astype(std::move(indices), type);
}

expr take(expr a, expr indices) { return take(ravel(std::move(a)), std::move(indices), 0); }

expr take(expr a, expr indices, std::int64_t axis) {
  const int along = detail::checked_axis("take", axis, a.shape());
  dims shape = a.shape();
  shape.erase(along);
  for (int place = along; const std::int64_t extent : indices.shape())
    shape.insert(place++, extent);
  dims line;
  for (int other = 0; other < a.ndim(); ++other)
    line.push_back(other == along ? indices.size() : 1);
  expr flat = reshape(detail::integer_indices("take", std::move(indices)), line);
  return reshape(expr(make_gather(std::move(a).node(), std::move(flat).node(), along)), shape);
}

expr take_along_axis(expr a, expr indices, std::int64_t axis) {
  const int along = detail::checked_axis("take_along_axis", axis, a.shape());
  if (indices.ndim() != a.ndim()) {
    detail::fail("take_along_axis: the shapes {} and {} differ in rank", to_string(a.shape()),
                 to_string(indices.shape()));
  }
  dims others = indices.shape();
  others[along] = a.shape()[along];
  const dims shape = detail::broadcast_shapes("take_along_axis", a.shape(), others);
  return expr(make_gather(make_broadcast(std::move(a).node(), shape),
                          detail::integer_indices("take_along_axis", std::move(indices)).node(),
                          along));
}

}  // namespace claret
