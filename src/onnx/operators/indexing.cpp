#include <algorithm>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "claret/sort.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

// Each element's index along one axis of `shape`, shaped to broadcast.
expr coordinates(const dims& shape, int axis, const device& target) {
  dims along = shape;
  std::ranges::fill(along, 1);
  along[axis] = shape[axis];
  return reshape(arange(shape[axis], dtype::i64, target), along);
}

expr gather(const call& c) {
  const int axis = c.axis(0);
  if (c[1].ndim() > 0 || c.input(1).known.empty()) return take(c[0], c[1], axis);
  std::vector<subscript> subscripts(axis, slice{});
  subscripts.emplace_back(c.number_of(1).as<std::int64_t>());
  return c[0].at(subscripts);
}

// What the operators on elements select: input 1 along the axis, and its own places elsewhere.
std::vector<subscript> element_subscripts(const call& c) {
  if (c[1].ndim() != c[0].ndim()) reject("the data and the indices differ in rank");
  std::vector<subscript> subscripts;
  subscripts.reserve(c[0].ndim());
  for (int axis = 0; axis < c[0].ndim(); ++axis)
    subscripts.emplace_back(axis == c.axis(0) ? c[1]
                                              : coordinates(c[1].shape(), axis, c.net.device));
  return subscripts;
}

// What the ND operators select: the last axis of input 1 lists coordinates.
std::vector<subscript> tuple_subscripts(const call& c) {
  const std::int64_t batch_axes = c.op.integer("batch_dims", 0);
  if (batch_axes < 0 || batch_axes >= c[1].ndim() || c[1].shape().back() > c[0].ndim())
    reject("indices of the shape {} do not suit the data", to_string(c[1].shape()));
  dims outer = c[1].shape();
  outer.erase(outer.size() - 1);
  std::vector<subscript> subscripts;
  subscripts.reserve(c[0].ndim());
  for (int axis = 0; axis < batch_axes; ++axis)
    subscripts.emplace_back(coordinates(outer, axis, c.net.device));
  for (std::int64_t k = 0; k < c[1].shape().back(); ++k) subscripts.emplace_back(c[1](ellipsis, k));
  return subscripts;
}

bool scatter_adds(const node& op) {
  const std::string reduction = op.text("reduction", "none");
  if (reduction != "none" && reduction != "add")
    reject<unsupported>("the reduction '{}' is not supported", reduction);
  return reduction == "add";
}

operator_row scatter(std::string_view type, std::vector<subscript> (*subscripts_of)(const call&)) {
  const auto apply = [=](const call& c) -> expr {
    array result = c[0];
    if (scatter_adds(c.op)) {
      result.add_at(subscripts_of(c), c[2]);
    } else {
      result.set(subscripts_of(c), c[2]);
    }
    return result;
  };
  return operator_row(type, apply).screened_by([](const node& op) { scatter_adds(op); });
}

expr one_hot(const call& c) {
  const auto depth = c.number_of(1).as<std::int64_t>();
  const int axis = axis_in(c.op.integer("axis", -1), c[0].ndim() + 1);
  const expr indices = expand_dims(astype(c[0], dtype::i64), axis);
  dims shape = indices.shape();
  shape[axis] = depth;
  const expr wrapped = where(indices < 0, indices + depth, indices);
  return where(wrapped == coordinates(shape, axis, c.net.device), c[2](1), c[2](0));
}

values top_k_operator(const call& c) {
  const std::int64_t k = c.has(1) ? c.number_of(1).as<std::int64_t>() : c.op.integer("k");
  const top_k_result best = top_k(c[0], k, c.axis(-1), c.op.integer("largest", 1) != 0);
  return {best.values, best.indices};
}

expr non_zero(const call& c) {
  const expr& x = c.settled(0).data;
  const std::vector<array> places = nonzero(x.ndim() == 0 ? ravel(x) : x);
  return stack({places.begin(), places.end()});
}

expr compress(const call& c) {
  const array chosen = flatnonzero(c.settled(1).data);
  return c.op.has("axis") ? take(c[0], chosen, c.axis(0)) : take(c[0], chosen);
}

expr reverse_sequence(const call& c) {
  const dims& shape = c[0].shape();
  const int time = axis_in(c.op.integer("time_axis", 0), shape.size());
  const int batch = axis_in(c.op.integer("batch_axis", 1), shape.size());
  const expr steps = coordinates(shape, time, c.net.device);
  const expr lengths = reshape(c[1], coordinates(shape, batch, c.net.device).shape());
  return take_along_axis(c[0], where(steps < lengths, lengths - 1 - steps, steps), time);
}

}  // namespace

operator_rows indexing_operators() {
  return {
      {"Gather", gather},
      {"GatherElements", [](const call& c) { return c[0].at(element_subscripts(c)); }},
      {"GatherND", [](const call& c) { return c[0].at(tuple_subscripts(c)); }},
      scatter("Scatter", element_subscripts),
      scatter("ScatterElements", element_subscripts),
      scatter("ScatterND", tuple_subscripts),
      {"OneHot", one_hot},
      {"TopK", 2, top_k_operator},
      {"NonZero", non_zero},
      {"Compress", compress},
      {"ReverseSequence", reverse_sequence},
  };
}

}  // namespace claret::onnx
