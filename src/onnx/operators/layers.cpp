#include "onnx/operators/layers.hpp"

#include <algorithm>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/matmul.hpp"
#include "claret/nn.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

// Convolutions, pools and products.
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
        auto_pad_(choice_of(op_, "auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER", ""})) {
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

}  // namespace

expr convolve(const call& c, const expr& x, const expr& weights) {
  const window_attributes window(c, space_of(weights));
  const std::int64_t groups = c.op.integer("group", 1);
  if (c.op.type != "ConvTranspose")
    return conv(last(x), weights, window.forward(), groups, c.arithmetic());
  return conv_transpose(last(x), weights, window.transposed(), groups, c.arithmetic());
}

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
  };
}

}  // namespace claret::onnx
