#include <algorithm>
#include <array>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/matmul.hpp"
#include "claret/nn.hpp"
#include "dense/nn/window.hpp"
#include "graph/elementwise.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::window_geometry;
using detail::window_job;

dims window_of(const expr& weights) {
  const dims& shape = weights.shape();
  return std::ranges::subrange(shape.begin() + std::min(shape.size(), 2), shape.end());
}

expr with_channels_last(expr x, const window_geometry& geometry) {
  return moveaxis(std::move(x), geometry.channel_axis(), -1);
}

// From (outputs, inputs, window...) to (window..., inputs, outputs).
expr in_reading_order(expr weights) { return moveaxis(moveaxis(std::move(weights), 1, -1), 0, -1); }

// A matrix with a row for each window, which nothing stores: a view of the padded tensor.
expr patches(expr x, const window_geometry& geometry) {
  pad_widths widths(x.ndim());
  for (int axis = 0; axis < geometry.rank(); ++axis)
    widths[axis + 1] = {geometry.before[axis], geometry.after[axis]};
  x = pad(std::move(x), widths);

  const dims steps = detail::layout::row_major(x.shape()).strides;
  detail::layout where{{geometry.batch, geometry.channels}, {steps[0], 1}};
  for (int axis = 0; axis < geometry.rank(); ++axis) {
    where.shape.insert(axis + 1, geometry.output[axis]);
    where.strides.insert(axis + 1, steps[axis + 1] * geometry.strides[axis]);
    where.shape.insert((2 * axis) + 2, geometry.window[axis]);
    where.strides.insert((2 * axis) + 2, steps[axis + 1] * geometry.dilations[axis]);
  }
  return reshape(expr(make_view(std::move(x).node(), where)),
                 {geometry.batch, geometry.output.product(), -1});
}

// A product loads each element of a patch once for many outputs, and in whole vectors. With few
// channels on either side, that gains less than it costs.
bool suits_a_product(const window_geometry& geometry, std::int64_t outputs,
                     const device_info& device) {
  const std::int64_t least_outputs = device.gpu_skeletons ? 2 : 96;
  return geometry.channels >= 8 && outputs >= least_outputs;
}

// Puts `stride - 1` zeros between the elements along an axis.
expr spread_out(expr x, int axis, std::int64_t stride) {
  if (stride == 1) return x;
  dims shape = x.shape();
  shape[axis] *= stride;
  pad_widths widths(x.ndim() + 1);
  widths[axis + 1].second = stride - 1;
  return reshape(pad(expand_dims(std::move(x), axis + 1), widths), shape);
}

expr pool(window_job job, std::string_view name, expr x, const dims& window,
          const pool_options& options) {
  window_geometry geometry(name, x.shape(), window, options.window);
  geometry.place_windows(options.ceil_mode);
  const dtype type = x.dtype();
  if (is_complex(type) || (job != window_job::maximum && !is_inexact(type)))
    fail("{} is not defined for {}", name, name_of(type));
  if (x.size() == 0) return zeros(geometry.result_shape(geometry.channels), type, x.device());
  return slide_window(job, geometry, with_channels_last(std::move(x), geometry));
}

}  // namespace

expr conv(expr x, expr weights, const window_options& options, std::int64_t groups,
          f16_arithmetic arithmetic) {
  window_geometry geometry("conv", x.shape(), window_of(weights), options);
  geometry.place_windows();
  const std::int64_t outputs = weights.shape()[0];
  const std::int64_t inputs = weights.shape()[1];
  if (groups < 1 || outputs % groups != 0 || geometry.channels % groups != 0 ||
      geometry.channels / groups != inputs) {
    fail("conv: weights of shape {} do not suit {} channels in {} groups",
         to_string(weights.shape()), geometry.channels, groups);
  }
  const dtype type = detail::common_type(std::array{x.node(), weights.node()});
  if (is_complex(type) || type == dtype::boolean) fail("conv is not defined for {}", name_of(type));
  const dims shape = geometry.result_shape(outputs);
  if (x.size() == 0 || outputs == 0) return zeros(shape, type, x.device());

  x = with_channels_last(astype(std::move(x), type), geometry);
  const expr matrix = reshape(in_reading_order(astype(std::move(weights), type)), {-1, outputs});
  if (inputs == 1 && outputs == groups)
    return slide_window(window_job::weigh, geometry, std::move(x), {{matrix, 1, arithmetic}});
  if (groups > 1 || !suits_a_product(geometry, outputs, x.device().info()))
    return slide_window(window_job::mix, geometry, std::move(x), {{matrix, groups, arithmetic}});
  const expr rows = patches(std::move(x), geometry);
  return reshape(geometry.channels_last
                     ? matmul(rows, matrix, arithmetic)
                     : matmul(transpose(matrix), swapaxes(rows, 1, 2), arithmetic),
                 shape);
}

expr conv_transpose(expr x, expr weights, const window_options& options, std::int64_t groups,
                    f16_arithmetic arithmetic) {
  const window_geometry geometry("conv_transpose", x.shape(), window_of(weights), options);
  if (groups < 1 || geometry.channels % groups != 0 || weights.shape()[0] != geometry.channels) {
    fail("conv_transpose: weights of shape {} do not suit {} channels in {} groups",
         to_string(weights.shape()), geometry.channels, groups);
  }
  window_options plain{.dilations = geometry.dilations, .channels_last = options.channels_last};
  std::vector<subscript> kept(x.ndim(), slice{});
  for (int axis = 0; axis < geometry.rank(); ++axis) {
    const std::int64_t stride = geometry.strides[axis];
    const int place = geometry.space_axis(axis);
    x = spread_out(std::move(x), place, stride);
    const std::int64_t front = geometry.span(axis) - 1 - geometry.before[axis];
    const std::int64_t back = geometry.span(axis) - stride - geometry.after[axis];
    constexpr std::int64_t none = 0;
    kept[place] = slice{std::max(-front, none), std::max(x.shape()[place] + back, none)};
    plain.padding.emplace_back(std::max(front, none), std::max(back, none));
    weights = flip(std::move(weights), axis + 2);
  }
  // Within each group, inputs and outputs change places.
  const std::int64_t inputs = geometry.channels / groups;
  const std::int64_t outputs = weights.shape()[1];
  dims swapped = weights.shape();
  swapped[0] = groups * outputs;
  swapped[1] = inputs;
  weights = reshape(std::move(weights), {groups, inputs, outputs, geometry.window.product()});
  return conv(x.at(kept), reshape(swapaxes(std::move(weights), 1, 2), swapped), plain, groups,
              arithmetic);
}

expr pack_conv_weights(expr weights) {
  return moveaxis(moveaxis(copy(in_reading_order(std::move(weights))), -1, 0), -1, 1);
}

expr max_pool(expr x, const dims& window, const pool_options& options) {
  return pool(window_job::maximum, "max_pool", std::move(x), window, options);
}

expr average_pool(expr x, const dims& window, const pool_options& options) {
  const window_job job = options.counts_padding ? window_job::padded_average : window_job::average;
  return pool(job, "average_pool", std::move(x), window, options);
}

}  // namespace claret
