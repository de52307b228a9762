#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <initializer_list>
#include <string_view>
#include "claret/matmul.hpp"
#include "onnx/graph.hpp"

namespace claret::onnx {

using integers = std::vector<std::int64_t>;

/// One node with its inputs, as an operator sees it.
class call {
 public:
  /// An input that is left out is null. `settle` must give values to those that are not constant.
  call(const graph& net, const node& op, std::vector<value*> inputs, std::function<void()> settle)
      : net(net), op(op), inputs_(std::move(inputs)), settle_(std::move(settle)) {}

  bool has(std::size_t index) const { return index < inputs_.size() && inputs_[index] != nullptr; }
  const value& input(std::size_t index) const { return at(index); }
  const expr& operator[](std::size_t index) const { return at(index).data; }
  expr input_or(std::size_t index, const expr& fallback) const;

  /// The inputs that are given.
  values all() const;

  /// An input as the model's precision and storage mode want it in memory. Later nodes read it from
  /// there as well, so that it is stored only once.
  expr stored(std::size_t index) const;

  /// How convolutions and products compute in the model's precision.
  f16_arithmetic arithmetic() const;

  /// An input that can be waited for. Unless it is constant, that rules out compiling the model.
  const value& settled(std::size_t index) const;
  integers integers_of(std::size_t index) const;
  std::vector<double> reals_of(std::size_t index) const;
  scalar number_of(std::size_t index) const;

  /// A list that early opsets give as an attribute, and later ones as an input.
  std::optional<integers> list(const std::string& attribute, std::size_t index) const;

  /// The attribute "axis" of input 0, counted from the front.
  int axis(std::optional<std::int64_t> fallback) const;

  const graph& net;
  const node& op;

 private:
  value& at(std::size_t index) const;

  std::vector<value*> inputs_;
  std::function<void()> settle_;
};

/// The type in which this precision stores tensors of `type`.
dtype stored_type(dtype type, precision mode);

/// A text attribute that must be one of the `choices`. The first is its default.
std::string choice_of(const node& op, const std::string& key,
                      std::initializer_list<std::string_view> choices);

/// `axis` counted from the front.
int axis_in(std::int64_t axis, int rank);

/// The axes from `first` up to, but without, `last`.
dims axes_between(int first, int last);

}  // namespace claret::onnx
