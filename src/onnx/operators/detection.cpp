#include <algorithm>
#include <limits>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "claret/sort.hpp"
#include "onnx/operators/suppress.cl.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

expr corners_of(const expr& boxes, bool is_centred) {
  const expr a = boxes(ellipsis, slice{0, 2});
  const expr b = boxes(ellipsis, slice{2, 4});
  if (is_centred) return concatenate({a - (b / 2), a + (b / 2)}, -1);
  return concatenate({minimum(a, b), maximum(a, b)}, -1);
}

expr non_max_suppression(const call& c) {
  const expr boxes = c.settled(0).data;
  const expr scores = c.settled(1).data;
  const dims& shape = scores.shape();
  if (shape.size() != 3 || boxes.shape() != dims{shape[0], shape[2], 4})
    reject("boxes of {} do not suit scores of {}", to_string(boxes.shape()), to_string(shape));
  const device& target = c.net.device;
  const std::int64_t most = c.has(2) ? c.number_of(2).as<std::int64_t>() : 0;
  if (most <= 0 || scores.size() == 0) return zeros({0, 3}, dtype::i64, target);

  const array order = argsort(-scores);
  const expr least = c.input_or(4, -std::numeric_limits<float>::infinity());
  array alive = astype(take_along_axis(scores, order, -1) > reshape(least, {}), dtype::u8);
  const std::int64_t group = target.info().gpu_skeletons
                                 ? std::min<std::int64_t>(256, target.info().max_work_group_size)
                                 : 1;
  program::from_source(detail::suppress_cl, {}, target)
      .kernel("suppress")({{shape[0] * shape[1] * group}, {group}},
                          corners_of(boxes, c.op.integer("center_point_box", 0) != 0), order,
                          inout(alive), shape[2], shape[1], most,
                          c.has(3) ? c.number_of(3).as<float>() : 0.0F);
  const std::vector<array> kept = nonzero(alive);
  return stack({kept[0], kept[1], order(kept[0], kept[1], kept[2])}, 1);
}

}  // namespace

operator_rows detection_operators() { return {{"NonMaxSuppression", non_max_suppression}}; }

}  // namespace claret::onnx
