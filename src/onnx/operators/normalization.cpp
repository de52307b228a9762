#include "claret/elementwise.hpp"
#include "claret/nn.hpp"
#include "claret/reduce.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

double epsilon_of(const call& c) { return c.op.real("epsilon", 1e-5); }

value scaled_by_channel(const value& x, const expr& scale, const expr& shift) {
  const int rank = x.data.ndim();
  return elementwise(
      {x, per_channel(scale, rank), per_channel(shift, rank)},
      [](const std::vector<expr>& v) { return astype((v[0] * v[1]) + v[2], v[0].dtype()); });
}

void screen_batch_normalization(const node& op) {
  if (op.integer("training_mode", 0) != 0) reject<unsupported>("training is not supported");
  if (op.integer("spatial", 1) == 0) reject<unsupported>("spatial = 0 is not supported");
}

value batch_normalization(const call& c) {
  const array factor = c[1] / sqrt(c[4] + epsilon_of(c));
  return scaled_by_channel(c.input(0), factor, array(c[2] - (c[3] * factor)));
}

value group_normalization(const call& c) {
  const std::int64_t groups = c.op.integer("num_groups");
  const expr y = group_norm(c[0], groups, epsilon_of(c));
  // Before opset 21 there is one scale and one shift for each group.
  const std::int64_t repeats = c.op.opset < 21 ? y.shape()[1] / groups : 1;
  return scaled_by_channel(y, repeat(c[1], repeats, 0), repeat(c[2], repeats, 0));
}

values layer_normalization(const call& c) {
  const dims axes = axes_between(c.axis(-1), c[0].ndim());
  const expr y = layer_norm(c[0], axes, epsilon_of(c)) * c[1];
  const expr x = astype(c[0], dtype::f32);
  return {c.has(2) ? y + c[2] : y, mean(x, axes, true),
          1 / sqrt(var(x, axes, {.keepdims = true}) + epsilon_of(c))};
}

expr mean_variance_normalization(const call& c) {
  const dims axes = c.op.has("axes") ? dims(c.op.integers("axes")) : dims{0, 2, 3};
  return (c[0] - mean(c[0], axes, true)) / (sqrt(var(c[0], axes, {.keepdims = true})) + 1e-9);
}

expr lp_normalization(const call& c) {
  const expr length = norm(c[0], static_cast<double>(c.op.integer("p", 2)), c.axis(-1), true);
  return where(length == 0, 0, c[0] / length);
}

// The mean over neighbouring channels is a pool, once they are an axis of space.
expr local_response_normalization(const call& c) {
  const dims& shape = c[0].shape();
  const std::int64_t size = c.op.integer("size");
  const dims lines{shape[0], shape[axis_in(1, shape.size())], shape.product(2)};
  const pool_options centred{
      {.padding = {{(size - 1) / 2, size / 2}}, .channels_last = true}, false, true};
  const expr energy = reshape(average_pool(reshape(square(c[0]), lines), size, centred), shape);
  return c[0] /
         power(c.op.real("bias", 1) + (c.op.real("alpha", 1e-4) * energy), c.op.real("beta", 0.75));
}

}  // namespace

operator_rows normalization_operators() {
  return {
      operator_row("BatchNormalization", batch_normalization)
          .screened_by(screen_batch_normalization),
      {"InstanceNormalization",
       [](const call& c) {
         return scaled_by_channel(instance_norm(c[0], epsilon_of(c)), c[1], c[2]);
       }},
      {"GroupNormalization", group_normalization},
      {"LayerNormalization", 3, layer_normalization},
      {"MeanVarianceNormalization", mean_variance_normalization},
      {"LpNormalization", lp_normalization},
      {"LRN", local_response_normalization},
  };
}

}  // namespace claret::onnx
