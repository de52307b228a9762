#include <algorithm>
#include <cmath>
#include <numeric>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

integers required_list(const call& c, const std::string& attribute, std::size_t index) {
  const std::optional<integers> list = c.list(attribute, index);
  if (!list) reject("'{}' is missing", attribute);
  return *list;
}

// A view that leaves the axes where they are, and so keeps their order in memory.
value part_of(const value& whole, const std::vector<subscript>& ranges) {
  value part(whole.data.at(ranges));
  part.channels_last = whole.channels_last;
  return part;
}

value shape_operator(const call& c) {
  const dims& shape = c[0].shape();
  const std::int64_t rank = shape.size();
  const auto bound = [&](std::int64_t axis) {
    return shape.begin() + std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const auto* const first = bound(c.op.integer("start", 0));
  const std::span extents(first, std::max(first, bound(c.op.integer("end", rank))));
  return make_constant(extents, {extents.size()}, c.net.device);
}

expr reshape_operator(const call& c) {
  dims shape = required_list(c, "shape", 1);
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 0 && c.op.integer("allowzero", 0) == 0)
      shape[axis] = c[0].shape()[axis_in(axis, c[0].ndim())];
  }
  return reshape(c[0], shape);
}

expr flatten(const call& c) {
  const int axis = c.op.integer("axis", 1) == c[0].ndim() ? c[0].ndim() : c.axis(1);
  return reshape(c[0], {c[0].shape().product(0, axis), c[0].shape().product(axis)});
}

expr expand(const call& c) {
  const expr frame = zeros(c.integers_of(1), c[0].dtype(), c.net.device);
  return broadcast_to(c[0], (c[0] == frame).shape());
}

// The first version repeats one axis, which a third input names.
void screen_tile(const node& op) {
  if (op.opset < 6) reject<unsupported>("opsets before 6 are not supported");
}

expr tile_operator(const call& c) {
  const integers repeats = c.integers_of(1);
  return tile(c[0], repeats);
}

value concat(const call& c) {
  const int axis = c.axis(c.op.opset < 4 ? std::optional(1) : std::nullopt);
  const int rank = c[0].ndim();
  const values inputs = c.all();
  const bool channels_last = std::ranges::all_of(
      inputs, [&](const value& input) { return input.channels_last && input.data.ndim() == rank; });
  std::vector<expr> parts;
  for (const value& input : inputs)
    parts.push_back(channels_last ? to_channels_last(input.data, rank) : input.data);
  if (!channels_last) return concatenate(parts, axis);
  return value::from_channels_last(concatenate(parts, place_with_channels_last(axis, rank)));
}

values split_operator(const call& c) {
  const int axis = c.axis(0);
  const std::int64_t extent = c[0].shape()[axis];
  const std::int64_t count = std::ssize(c.op.outputs);
  const std::optional<integers> lengths = c.list("split", 1);
  if (lengths && std::ssize(*lengths) != count)
    reject("{} lengths do not make {} parts", lengths->size(), count);
  values parts;
  std::vector<subscript> ranges(axis + 1, slice{});
  std::int64_t start = 0;
  for (std::int64_t part = 0; part < count; ++part) {
    const std::int64_t length =
        lengths ? (*lengths)[part] : std::min((extent + count - 1) / count, extent - start);
    if (length < 0 || length > extent - start) break;
    ranges.back() = slice{start, start + length};
    parts.push_back(part_of(c.input(0), ranges));
    start += length;
  }
  if (start != extent || std::ssize(parts) != count)
    reject("the lengths do not add up to {}", extent);
  return parts;
}

value slice_operator(const call& c) {
  const integers starts = required_list(c, "starts", 1);
  const integers ends = required_list(c, "ends", 2);
  const integers steps = c.list("steps", 4).value_or(integers(starts.size(), 1));
  const dims axes = c.list("axes", 3).value_or(integers());
  if (ends.size() != starts.size() || steps.size() != starts.size() ||
      (!axes.empty() && axes.size() != std::ssize(starts))) {
    reject("starts, ends, axes and steps differ in length");
  }
  std::vector<subscript> ranges(c[0].ndim(), slice{});
  for (int k = 0; k < std::ssize(starts); ++k) {
    const int axis = axis_in(axes.empty() ? k : axes[k], c[0].ndim());
    const std::int64_t extent = c[0].shape()[axis];
    const auto near = [&](std::int64_t bound) {
      return std::clamp(bound, -extent - 1, extent + 1);
    };
    ranges[axis] = slice{std::max(near(starts[k]), -extent), near(ends[k]), near(steps[k])};
  }
  return part_of(c.input(0), ranges);
}

expr pad_operator(const call& c) {
  const int rank = c[0].ndim();
  const integers pads = required_list(c, "pads", 1);
  const dims axes = c.has(3) ? dims(c.integers_of(3)) : axes_between(0, rank);
  if (std::ssize(pads) != 2L * axes.size())
    reject("{} pads do not suit {} axes", pads.size(), axes.size());
  pad_widths widths(rank);
  std::vector<subscript> kept(rank, slice{});
  for (int k = 0; k < axes.size(); ++k) {
    const int axis = axis_in(axes[k], rank);
    const std::int64_t extent = c[0].shape()[axis];
    const auto cut = [&](std::int64_t width) {
      return -std::clamp<std::int64_t>(width, -extent, 0);
    };
    const std::int64_t before = pads[k];
    const std::int64_t after = pads[k + axes.size()];
    // What is cut beyond the tensor comes out of the padding on the other side.
    const auto added = [&](std::int64_t width, std::int64_t opposite) {
      return std::max<std::int64_t>(width, 0) + std::min<std::int64_t>(opposite + cut(opposite), 0);
    };
    widths[axis] = {added(before, after), added(after, before)};
    kept[axis] = slice{cut(before), extent - cut(after)};
  }
  const expr x = c[0].at(kept);
  const std::string mode = choice_of(c.op, "mode", {"constant", "reflect", "edge", "wrap"});
  if (mode == "constant") return pad(x, widths, c.input_or(2, c.op.real("value", 0)));
  if (mode == "reflect") return pad(x, widths, pad_mode::reflect);
  return pad(x, widths, mode == "edge" ? pad_mode::edge : pad_mode::wrap);
}

// The extents of a 4-D input, and the side of the blocks that move between depth and space.
std::array<std::int64_t, 5> blocks_of(const call& c) {
  constexpr std::int64_t largest = 1 << 16;
  const std::int64_t side = c.op.integer("blocksize");
  const dims& shape = c[0].shape();
  if (shape.size() != 4 || side < 1 || side > largest)
    reject("blocks of {} do not suit the shape {}", side, to_string(shape));
  return {shape[0], shape[1], shape[2], shape[3], side};
}

expr depth_to_space(const call& c) {
  const auto [n, channels, h, w, b] = blocks_of(c);
  const std::int64_t left = channels / (b * b);
  const expr blocks = choice_of(c.op, "mode", {"DCR", "CRD"}) == "DCR"
                          ? transpose(reshape(c[0], {n, b, b, left, h, w}), {0, 3, 4, 1, 5, 2})
                          : transpose(reshape(c[0], {n, left, b, b, h, w}), {0, 1, 4, 2, 5, 3});
  return reshape(blocks, {n, left, h * b, w * b});
}

expr space_to_depth(const call& c) {
  const auto [n, channels, h, w, b] = blocks_of(c);
  const expr blocks = reshape(c[0], {n, channels, h / b, b, w / b, b});
  return reshape(transpose(blocks, {0, 3, 5, 1, 2, 4}), {n, channels * b * b, h / b, w / b});
}

expr constant_of_shape(const call& c) {
  const dims shape = c.integers_of(0);
  if (!c.op.has("value")) return zeros(shape, dtype::f32, c.net.device);
  return broadcast_to(reshape(c.op.tensor("value"), {}), shape);
}

expr eye_like(const call& c) {
  if (c[0].ndim() != 2) reject("the shape {} is not that of a matrix", to_string(c[0].shape()));
  const dtype type =
      c.op.has("dtype") ? element_type(c.op.integer("dtype"), c.net.device) : c[0].dtype();
  return eye(c[0].shape()[0], c[0].shape()[1], c.op.integer("k", 0), type, c.net.device);
}

expr trilu(const call& c) {
  const std::int64_t offset = c.has(1) ? c.number_of(1).as<std::int64_t>() : 0;
  return c.op.integer("upper", 1) != 0 ? triu(c[0], offset) : tril(c[0], offset);
}

}  // namespace

operator_rows shape_operators() {
  return {
      {"Shape", shape_operator},
      {"Size",
       [](const call& c) { return make_constant(std::array{c[0].size()}, {}, c.net.device); }},
      {"Reshape", reshape_operator},
      {"Flatten", flatten},
      {"Squeeze",
       [](const call& c) {
         const std::optional<integers> axes = c.list("axes", 1);
         return axes ? squeeze(c[0], *axes) : squeeze(c[0]);
       }},
      {"Unsqueeze",
       [](const call& c) {
         const integers axes = required_list(c, "axes", 1);
         return expand_dims(c[0], axes);
       }},
      {"Transpose",
       [](const call& c) {
         return c.op.has("perm") ? transpose(c[0], c.op.integers("perm")) : transpose(c[0]);
       }},
      {"Expand", expand},
      operator_row("Tile", tile_operator).screened_by(screen_tile),
      {"Concat", concat},
      {"Split", operator_row::any_number, split_operator},
      {"Slice", slice_operator},
      {"Pad", pad_operator},
      {"DepthToSpace", depth_to_space},
      {"SpaceToDepth", space_to_depth},
      {"ConstantOfShape", constant_of_shape},
      {"Range",
       [](const call& c) {
         return arange(c.number_of(0), c.number_of(1), c.number_of(2), c[0].dtype(), c.net.device);
       }},
      operator_row("EyeLike", eye_like).screened_by([](const node& op) {
        if (op.has("dtype")) declared_type(op.integer("dtype"));
      }),
      {"Trilu", trilu},
  };
}

}  // namespace claret::onnx
