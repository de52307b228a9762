#include <algorithm>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/matmul.hpp"
#include "claret/nn.hpp"
#include "claret/reduce.hpp"
#include "claret/tensor_layout.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

// Convolutions, pools and products, with floats and with quantised integers.
namespace claret::onnx {
namespace {

dims space_of(const expr& tensor) {
  if (tensor.ndim() < 3) reject("the shape {} has no axes of space", to_string(tensor.shape()));
  return std::span(tensor.shape().begin() + 2, tensor.shape().end());
}

// A node's attributes about the window that moves over its input 0.
class window_attributes {
 public:
  window_attributes(const call& c, const dims& window)
      : op_(c.op),
        input_(space_of(c[0])),
        window_(window),
        rank_(input_.size()),
        strides_(list("strides", 1, 1)),
        dilations_(list("dilations", 1, 1)),
        pads_(list("pads", 2, 0)),
        auto_pad_(op_.text("auto_pad", "NOTSET")) {
    if (window.size() != rank_)
      reject("a window of {} does not suit {}", to_string(window), to_string(input_));
    if (*std::ranges::min_element(strides_) < 1) reject("a stride is not positive");
  }

  window_options forward() const {
    return with_padding([&](int axis) {
      if (!keeps_size()) return given_pads(axis);
      const std::int64_t steps = (input_[axis] - 1) / strides_[axis];
      return halves(
          std::max<std::int64_t>((steps * strides_[axis]) + span(axis) - input_[axis], 0));
    });
  }

  window_options transposed() const {
    const integers extra = list("output_padding", 1, 0);
    const integers wanted = list("output_shape", 1, 0);
    return with_padding([&](int axis) {
      const std::int64_t whole = ((input_[axis] - 1) * strides_[axis]) + span(axis) + extra[axis];
      auto pads = given_pads(axis);
      if (op_.has("output_shape") || keeps_size()) {
        const std::int64_t surplus =
            whole - (op_.has("output_shape") ? wanted[axis] : input_[axis] * strides_[axis]);
        pads = surplus < 0 ? pad_widths::value_type(0, surplus) : halves(surplus);
      }
      pads.second -= extra[axis];
      return pads;
    });
  }

 private:
  bool keeps_size() const { return auto_pad_.starts_with("SAME"); }
  std::int64_t span(int axis) const { return ((window_[axis] - 1) * dilations_[axis]) + 1; }
  pad_widths::value_type given_pads(int axis) const { return {pads_[axis], pads_[axis + rank_]}; }

  pad_widths::value_type halves(std::int64_t total) const {
    const std::int64_t before = auto_pad_ == "SAME_UPPER" ? total / 2 : total - (total / 2);
    return {before, total - before};
  }

  integers list(const std::string& key, std::size_t per_axis, std::int64_t fallback) const {
    if (!op_.has(key)) return integers(per_axis * rank_, fallback);
    integers given = op_.integers(key);
    constexpr std::int64_t most = 1 << 24;
    if (given.size() != per_axis * rank_ ||
        std::ranges::any_of(given, [](std::int64_t entry) { return entry < 0 || entry > most; })) {
      reject("'{}' does not suit {} axes of space", key, rank_);
    }
    return given;
  }

  template <class Pads>
  window_options with_padding(const Pads& pads_of) const {
    window_options options{strides_, dilations_, {}, true};
    for (int axis = 0; axis < rank_; ++axis) options.padding.push_back(pads_of(axis));
    return options;
  }

  const node& op_;
  dims input_;
  dims window_;
  int rank_;
  integers strides_, dilations_, pads_;
  std::string auto_pad_;
};

expr last(const expr& x) { return to_channels_last(x, x.ndim()); }

// The result has its channels last.
expr convolve(const call& c, const expr& x, const expr& weights) {
  const window_attributes window(c, space_of(weights));
  const std::int64_t groups = c.op.integer("group", 1);
  if (c.op.type != "ConvTranspose")
    return conv(last(x), weights, window.forward(), groups, c.arithmetic());
  return conv_transpose(last(x), weights, window.transposed(), groups, c.arithmetic());
}

value conv_operator(const call& c) {
  const expr y = astype(convolve(c, c.stored(0), c.stored(1)), c[0].dtype());
  return value::from_channels_last(c.has(2) ? y + c[2] : y);
}

operator_row pool(std::string_view type, expr (*function)(expr, const dims&, const pool_options&)) {
  return {type, [=](const call& c) {
            const dims window = c.op.integers("kernel_shape");
            const pool_options options{window_attributes(c, window).forward(),
                                       c.op.integer("ceil_mode", 0) != 0,
                                       c.op.integer("count_include_pad", 0) != 0};
            const expr y = function(last(c.stored(0)), window, options);
            return value::from_channels_last(astype(y, c[0].dtype()));
          }};
}

expr gemm(const call& c) {
  if (c[0].ndim() != 2 || c[1].ndim() != 2) reject("its operands must be matrices");
  const auto operand = [&](std::size_t index, const std::string& flag) {
    return c.op.integer(flag, 0) != 0 ? transpose(c.stored(index)) : c.stored(index);
  };
  const auto scaled = [&](const expr& x, const std::string& factor) {
    return c.op.real(factor, 1) == 1 ? x : x * c.op.real(factor);
  };
  const dtype type = c[0].dtype();
  const expr product = matmul(operand(0, "transA"), operand(1, "transB"), c.arithmetic());
  const expr y = scaled(astype(product, type), "alpha");
  return c.has(2) && c.op.real("beta", 1) != 0 ? astype(y + scaled(c[2], "beta"), type)
                                               : astype(y, type);
}

void screen_einsum(const node& op) {
  if (op.inputs.size() > 2) reject<unsupported>("more than two operands are not supported");
}

// A single operand is multiplied by 1.
expr einsum_operator(const call& c) {
  std::string equation = c.op.text("equation");
  if (c.has(1))
    return astype(einsum(equation, c.stored(0), c.stored(1), c.arithmetic()), c[0].dtype());
  equation.insert(std::min(equation.find('-'), equation.size()), ",");
  return einsum(equation, c[0], ones({}, c[0].dtype(), c.net.device));
}

void screen_quantization(const node& op) {
  if (op.integer("block_size", 0) != 0) reject<unsupported>("blocks are not supported");
  if (const std::int64_t code = op.integer("output_dtype", 0); code != 0) declared_type(code);
}

// Inputs 1 and 2 as the scale and the zero point of input 0.
quantization quantization_of(const call& c) {
  const auto parameter = [](const expr& given) {
    return given.size() == 1 ? reshape(given, {}) : given;
  };
  return {parameter(c[1]), parameter(c.input_or(2, 0)), c.op.integer("axis", 1)};
}

// With one scale for the whole tensor, the order of its axes does not matter.
template <class Convert>
value requantized(const call& c, const Convert& convert) {
  const quantization by = quantization_of(c);
  if (by.scale.size() > 1) return convert(c[0], by);
  return elementwise({c.input(0)}, [&](const std::vector<expr>& x) { return convert(x[0], by); });
}

value quantize_linear(const call& c) {
  const std::int64_t code = c.op.integer("output_dtype", 0);
  const dtype type = c.has(2)    ? c[2].dtype()
                     : code != 0 ? element_type(code, c.net.device)
                                 : dtype::u8;
  return requantized(c,
                     [&](const expr& x, const quantization& by) { return quantize(x, by, type); });
}

value dequantize_linear(const call& c) {
  return requantized(
      c, [&](const expr& q, const quantization& by) { return dequantize(q, by, c[1].dtype()); });
}

values dynamic_quantize(const call& c) {
  const expr low = minimum(min(c[0]), 0);
  const expr range = maximum(max(c[0]), 0) - low;
  const expr scale = where(range == 0, 1, range) / 255;
  const expr zero_point = quantize(-low, {scale}, dtype::u8);
  return {quantize(c[0], {scale, zero_point}, dtype::u8), scale, zero_point};
}

// A parameter with one entry, or one for each index of the axis that is `distance` from the last.
expr along(const expr& parameter, int distance) {
  return parameter.ndim() == 1 && parameter.size() > 1 ? per_channel(parameter, distance + 2)
                                                       : parameter;
}

expr centred(const call& c, std::size_t tensor, std::size_t zero_point, int distance) {
  return astype(c[tensor], dtype::i32) -
         along(astype(c.input_or(zero_point, 0), dtype::i32), distance);
}

value conv_integer(const call& c) {
  return value::from_channels_last(
      convolve(c, centred(c, 0, 2, 0), centred(c, 1, 3, c[1].ndim() - 1)));
}

// Integer sums, in the scale of inputs 1 and 4, brought to that of inputs 6 and 7.
expr rescaled(const call& c, const expr& sums) {
  const expr factor = astype(along(c[1], 1), dtype::f32) * c[4] / c[6];
  return quantize(astype(sums, dtype::f32) * factor, {1, reshape(c[7], {})}, c[7].dtype());
}

value quantized_conv(const call& c) {
  const expr sums = convolve(c, centred(c, 0, 2, 0), centred(c, 3, 5, c[3].ndim() - 1));
  return value::from_channels_last(rescaled(c, sums + c.input_or(8, 0)));
}

}  // namespace

operator_rows layer_operators() {
  return {
      {"Conv", conv_operator},
      {"ConvTranspose", conv_operator},
      pool("MaxPool", max_pool),
      pool("AveragePool", average_pool),
      {"MatMul",
       [](const call& c) {
         return astype(matmul(c.stored(0), c.stored(1), c.arithmetic()), c[0].dtype());
       }},
      {"Gemm", gemm},
      operator_row("Einsum", einsum_operator).screened_by(screen_einsum),
      operator_row("QuantizeLinear", quantize_linear).screened_by(screen_quantization),
      operator_row("DequantizeLinear", dequantize_linear).screened_by(screen_quantization),
      {"DynamicQuantizeLinear", 3, dynamic_quantize},
      {"ConvInteger", conv_integer},
      {"QLinearConv", quantized_conv},
      {"MatMulInteger",
       [](const call& c) { return matmul(centred(c, 0, 2, 1), centred(c, 1, 3, 0)); }},
      {"QLinearMatMul",
       [](const call& c) { return rescaled(c, matmul(centred(c, 0, 2, 1), centred(c, 3, 5, 0))); }},
  };
}

}  // namespace claret::onnx
