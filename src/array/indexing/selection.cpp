#include "array/indexing/selection.hpp"

#include <algorithm>

#include "array/indexing/nonzero.hpp"
#include "array/indices.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/node.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {
namespace {

struct run {
  std::int64_t start;
  std::int64_t count;
};

run resolve(const slice& range, std::int64_t extent) {
  if (range.step == 0) fail("a slice cannot have a step of 0");
  const bool forward = range.step > 0;
  const std::int64_t least = forward ? 0 : -1;
  const std::int64_t most = forward ? extent : extent - 1;
  const auto bound = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
    return given ? std::clamp(*given < 0 ? *given + extent : *given, least, most) : otherwise;
  };
  const std::int64_t start = bound(range.start, forward ? least : most);
  const std::int64_t distance = bound(range.stop, forward ? most : least) - start;
  if (distance == 0 || (distance > 0) != forward) return {0, 0};
  return {start, ((distance - (forward ? 1 : -1)) / range.step) + 1};
}

template <class Choice>
bool is(const subscript& chosen) {
  return std::holds_alternative<Choice>(chosen.choice);
}

// The number of the array's axes that a subscript other than the ellipsis stands for.
int axes_taken(const subscript& chosen) {
  if (is<newaxis_t>(chosen) || is<ellipsis_t>(chosen)) return 0;
  const auto* const indices = std::get_if<node_ptr>(&chosen.choice);
  return indices != nullptr && (*indices)->type == dtype::boolean ? (*indices)->shape.size() : 1;
}

int axes_left(const dims& shape, const std::vector<subscript>& subscripts) {
  int taken = 0;
  for (const subscript& chosen : subscripts) taken += axes_taken(chosen);
  if (taken > shape.size())
    fail("{} subscripts are too many for the shape {}", taken, to_string(shape));
  if (std::ranges::count_if(subscripts, is<ellipsis_t>) > 1) fail("there can be only one ellipsis");
  return shape.size() - taken;
}

// NumPy puts the axes of index arrays first, unless these and the integers are all neighbours.
bool indices_are_adjacent(const std::vector<subscript>& subscripts) {
  const auto is_index = [](const subscript& chosen) {
    return is<std::int64_t>(chosen) || is<node_ptr>(chosen);
  };
  const auto first = std::ranges::find_if(subscripts, is_index);
  return std::none_of(std::find_if_not(first, subscripts.end(), is_index), subscripts.end(),
                      is_index);
}

void insert_axis(layout& part, int place, std::int64_t extent, std::int64_t stride) {
  part.shape.insert(place, extent);
  part.strides.insert(place, stride);
}

}  // namespace

selection::selection(const layout& whole, const std::vector<subscript>& subscripts)
    : view{{}, {}, whole.offset} {
  const int left = axes_left(whole.shape, subscripts);
  int axis = 0;
  const auto keep_axes = [&](int count, int place) {
    for (int kept = 0; kept < count; ++kept, ++axis)
      insert_axis(view, place + kept, whole.shape[axis], whole.strides[axis]);
  };
  for (const subscript& chosen : subscripts) {
    const int end = view.shape.size();
    if (const auto* const index = std::get_if<std::int64_t>(&chosen.choice)) {
      const std::int64_t extent = whole.shape[axis];
      if (*index < -extent || *index >= extent) {
        fail("index {} is out of range for axis {} of the shape {}", *index, axis,
             to_string(whole.shape));
      }
      view.offset += (*index < 0 ? *index + extent : *index) * whole.strides[axis++];
    } else if (const auto* const range = std::get_if<slice>(&chosen.choice)) {
      const auto [start, count] = resolve(*range, whole.shape[axis]);
      view.offset += start * whole.strides[axis];
      insert_axis(view, end, count, whole.strides[axis++] * (count > 1 ? range->step : 1));
    } else if (const auto* const array = std::get_if<node_ptr>(&chosen.choice)) {
      if (indices.empty() && indices_are_adjacent(subscripts)) first_indexed = end_indexed = end;
      const int count = axes_taken(chosen);
      keep_axes(count, end_indexed);
      const dims covered = std::span(view.shape).subspan(end_indexed, count);
      if ((*array)->type == dtype::boolean && (*array)->shape != covered) {
        fail("a mask of shape {} does not suit axes of the extents {}", to_string((*array)->shape),
             to_string(covered));
      }
      indices.push_back({expr(*array), covered.product()});
      end_indexed += count;
    } else if (is<newaxis_t>(chosen)) {
      insert_axis(view, end, 1, 0);
    } else {
      keep_axes(left, end);
    }
  }
  keep_axes(whole.shape.size() - axis, view.shape.size());
}

dims selection::shape_around(const dims& middle) const {
  dims shape = std::span(view.shape).first(first_indexed);
  for (const std::int64_t extent : middle) shape.push_back(extent);
  for (const std::int64_t extent : std::span(view.shape).subspan(end_indexed))
    shape.push_back(extent);
  return shape;
}

expr selection::rows(const device& target, bool mark_bad) const {
  const std::int64_t total = view.shape.product(first_indexed, end_indexed);
  std::optional<expr> row;
  std::optional<expr> good;
  for (const auto& [given, extent] : indices) {
    const bool is_mask = given.dtype() == dtype::boolean;
    const expr index = is_mask ? nonzero_places(given) : integer_indices("a subscript", given);
    // Taking from a range wraps a negative index, and reports one out of range and makes it 0.
    const expr checked = is_mask ? index : take(indices_below(extent, target), index);
    const expr term = astype(checked, index_type_for(total));
    if (row) broadcast_shapes("the index arrays", row->shape(), term.shape());
    row = row ? (*row * extent) + term : term;
    if (is_mask || !mark_bad) continue;
    const expr in_range = (checked == index) | (checked - extent == index);
    good = good ? *good & in_range : in_range;
  }
  return good ? where(*good, *row, total) : *row;
}

}  // namespace detail

subscript::subscript(const expr& indices) : choice(indices.node()) {}

expr expr::at(const std::vector<subscript>& subscripts) const {
  const detail::selection chosen(layout_of(*node()), subscripts);
  expr viewed(with_layout(node(), chosen.view));
  if (chosen.indices.empty()) return viewed;

  const expr& first = chosen.indices.front().given;
  const bool is_plain = chosen.indices.size() == 1 && is_integer(first.dtype());
  const std::int64_t rows = viewed.shape().product(chosen.first_indexed, chosen.end_indexed);
  return take(reshape(std::move(viewed), chosen.shape_around(rows)),
              is_plain ? first : chosen.rows(device(), false), chosen.first_indexed);
}

}  // namespace claret
