#include "graph/elementwise.hpp"

#include <algorithm>
#include <optional>

#include "graph/number.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

// Signed and unsigned integers are one kind to a host number.
dtype_kind category(dtype type) {
  return is_integer(type) ? dtype_kind::signed_integer : kind_of(type);
}

device_ptr device_of(std::span<const node_ptr> operands) {
  for (const node_ptr& operand : operands) {
    if (operand->device) return operand->device;
  }
  return nullptr;
}

// Without double precision, single stands in wherever promotion alone asked for double.
dtype narrowed_for(std::span<const node_ptr> operands, dtype type) {
  if (real_type(type) != dtype::f64) return type;
  if (default_float(device_of(operands)) == dtype::f64) return type;
  return is_complex(type) ? dtype::c64 : dtype::f32;
}

dtype result_type(const operation& op, dtype working) {
  switch (op.rule) {
    case typing::predicate: return dtype::boolean;
    case typing::real_part: return real_type(working);
    case typing::to_complex: return promote_types(working, dtype::c64);
    case typing::to_bits: return itemsize(working) == 8 ? dtype::u64 : dtype::u32;
    case typing::from_bits: return itemsize(working) == 8 ? dtype::f64 : dtype::f32;
    default: return working;
  }
}

}  // namespace

dtype default_float(const device_ptr& device) {
  return (device ? device->info() : default_device().info()).f64 ? dtype::f64 : dtype::f32;
}

dtype common_type(std::span<const node_ptr> operands) {
  std::optional<dtype> arrays;
  dtype numbers = dtype::boolean;
  for (const node_ptr& operand : operands) {
    if (!operand->weak) {
      arrays = promote_types(arrays.value_or(operand->type), operand->type);
    } else if (category(operand->type) > category(numbers)) {
      numbers = operand->type;
    } else if (category(operand->type) == category(numbers)) {
      numbers = promote_types(numbers, operand->type);
    }
  }
  if (!arrays) return narrowed_for(operands, numbers);
  if (category(numbers) <= category(*arrays)) return narrowed_for(operands, *arrays);
  if (is_inexact(*arrays)) return promote_types(*arrays, dtype::c64);
  if (is_integer(numbers)) return dtype::i64;
  return narrowed_for(operands, is_complex(numbers) ? dtype::c128 : dtype::f64);
}

dtype working_type(const operation& op, std::span<const node_ptr> operands) {
  dtype type = common_type(operands);
  if (op.rule == typing::predicate) {
    // A comparison with a number outside the type's range still has an answer.
    for (const node_ptr& operand : operands) {
      if (operand->weak && (operand->traced || !fits(operand->value, type)) && is_integer(type)) {
        type = promote_types(type, operand->type);
      }
    }
  }
  if (op.rule == typing::numeric && type == dtype::boolean) type = dtype::i8;
  if (op.rule == typing::floating) type = promote_types(type, dtype::f16);
  if (op.rule == typing::to_complex) type = promote_types(type, dtype::f32);
  if (op.rule == typing::quotient && !is_inexact(type)) type = dtype::f64;
  return narrowed_for(operands, type);
}

node_ptr make_cast(node_ptr source, dtype type) {
  if (source->type == type && !source->weak) return source;
  if (source->kind == node_kind::scalar && source->weak) {
    // Rounded on the host where it can be, and else to a type that the device can take.
    const bool direct = category(source->type) <= category(type);
    auto number = std::make_shared<node>(*source);
    number->weak = false;
    number->type = direct ? type : narrowed_for({&source, 1}, source->type);
    if (!source->traced) require_fit(number->value, number->type);
    source = link("astype", std::move(number), {});
    if (direct) return source;
  }
  auto made = std::make_shared<node>(node_kind::elementwise, type, source->shape);
  made->op = &operation_named("astype");
  std::vector<node_ptr> inputs;
  inputs.push_back(std::move(source));
  return link("astype", std::move(made), std::move(inputs));
}

node_ptr make_elementwise(const operation& op, std::vector<node_ptr> operands) {
  const std::span values = std::span(operands).subspan(op.rule == typing::select ? 1 : 0);
  const dtype working = working_type(op, values);
  if (op.formula(working).empty()) fail("{} is not defined for {}", op.name, name_of(working));

  dims shape;
  for (const node_ptr& operand : operands) shape = broadcast_shapes(op.name, shape, operand->shape);
  auto made = std::make_shared<node>(node_kind::elementwise, result_type(op, working), shape);
  made->op = &op;
  made->weak = std::ranges::all_of(operands, [](const node_ptr& operand) { return operand->weak; });

  if (op.rule == typing::select) operands[0] = make_cast(std::move(operands[0]), dtype::boolean);
  for (node_ptr& operand : values) operand = make_cast(std::move(operand), working);
  return link(op.name, std::move(made), std::move(operands));
}

}  // namespace claret::detail
