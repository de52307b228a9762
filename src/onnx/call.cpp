#include "onnx/call.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "claret/elementwise.hpp"
#include "claret/image.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {

value& call::at(std::size_t index) const {
  if (!has(index)) reject("input {} is missing", index);
  return *inputs_[index];
}

expr call::input_or(std::size_t index, const expr& fallback) const {
  return has(index) ? at(index).data : fallback;
}

values call::all() const {
  values given;
  for (const value* input : inputs_) {
    if (input != nullptr) given.push_back(*input);
  }
  return given;
}

expr call::stored(std::size_t index) const {
  value& tensor = at(index);
  if (tensor.stored) return *tensor.stored;
  const dtype own = tensor.data.dtype();
  const auto convert = [](const value& source, dtype type) {
    if (source.data.dtype() == type) return source.data;
    return elementwise({source}, [&](const auto& x) { return astype(x[0], type); }).data;
  };
  const dtype type = stored_type(own, net.options.precision);
  value narrow = tensor;
  narrow.data = convert(tensor, type);
  const bool suits_an_image = narrow.data.ndim() == 4 && (own == dtype::f32 || own == dtype::f16);
  if (net.options.storage == storage::image && suits_an_image && !tensor.constant)
    narrow.data = to_image(narrow.data);
  tensor.data = convert(narrow, own);
  return tensor.stored.emplace(narrow.data);
}

f16_arithmetic call::arithmetic() const {
  return net.options.precision == precision::low ? f16_arithmetic::native : f16_arithmetic::widened;
}

const value& call::settled(std::size_t index) const {
  if (!at(index).constant) settle_();
  return at(index);
}

integers call::integers_of(std::size_t index) const {
  integers list;
  for (const scalar& number : elements_of(settled(index)))
    list.push_back(number.as<std::int64_t>());
  return list;
}

std::vector<double> call::reals_of(std::size_t index) const {
  std::vector<double> list;
  for (const scalar& number : elements_of(settled(index))) list.push_back(number.as<double>());
  return list;
}

scalar call::number_of(std::size_t index) const {
  if (at(index).data.size() != 1) reject("input {} must be a single number", index);
  return elements_of(settled(index)).front();
}

std::optional<integers> call::list(const std::string& attribute, std::size_t index) const {
  if (op.has(attribute)) return op.integers(attribute);
  return has(index) ? std::optional(integers_of(index)) : std::nullopt;
}

int call::axis(std::optional<std::int64_t> fallback) const {
  return axis_in(op.integer("axis", fallback), at(0).data.ndim());
}

dtype stored_type(dtype type, precision mode) {
  return type == dtype::f32 && mode != precision::high ? dtype::f16 : type;
}

std::string choice_of(const node& op, const std::string& key,
                      std::initializer_list<std::string_view> choices) {
  std::string given = op.text(key, std::string(*choices.begin()));
  if (!std::ranges::contains(choices, given))
    reject("the attribute '{}' is '{}', and not one of {}", key, given, fmt::join(choices, ", "));
  return given;
}

int axis_in(std::int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) reject("a tensor of {} axes has no axis {}", rank, axis);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

dims axes_between(int first, int last) {
  dims axes;
  for (int axis = first; axis < last; ++axis) axes.push_back(axis);
  return axes;
}

}  // namespace claret::onnx
