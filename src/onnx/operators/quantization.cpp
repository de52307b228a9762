#include "claret/elementwise.hpp"
#include "claret/matmul.hpp"
#include "claret/nn.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "claret/tensor_layout.hpp"
#include "onnx/operators/layers.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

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

operator_rows quantization_operators() {
  return {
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
