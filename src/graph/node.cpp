#include "graph/node.hpp"

#include <algorithm>

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

// Wider joins become trees, which the planner can cut to fit a kernel's arguments.
constexpr std::size_t widest_concat = 8;

std::shared_ptr<node> new_node(node_kind kind, dtype type, const dims& shape) {
  return std::make_shared<node>(kind, type, shape);
}

std::vector<node_ptr> only(node_ptr input) {
  std::vector<node_ptr> inputs;
  inputs.push_back(std::move(input));
  return inputs;
}

node_ptr stack_view(node_ptr source, const layout& where) {
  auto made = new_node(node_kind::view, source->type, where.shape);
  static_cast<layout&>(*made) = where;
  return link("view", std::move(made), only(std::move(source)));
}

}  // namespace

std::shared_ptr<const std::string>& current_label() {
  thread_local std::shared_ptr<const std::string> label;
  return label;
}

node::node(node_kind kind, dtype type, const dims& shape)
    : layout{shape, {}}, kind(kind), type(type), size(checked_size(shape)) {}

node::~node() {
  // A loop in place of recursion, so that a chain of any depth can be released.
  std::vector<node_ptr> pending = std::move(inputs);
  while (!pending.empty()) {
    const node_ptr last = std::move(pending.back());
    pending.pop_back();
    if (last.use_count() == 1) pending.append_range(last->inputs);
  }
}

node_ptr link(std::string_view name, std::shared_ptr<node> made, std::vector<node_ptr> inputs) {
  for (const node_ptr& input : inputs) {
    made->traced |= input->traced;
    if (!input->device || input->device == made->device) continue;
    if (made->device) {
      fail("{}: the operands are on two devices, \"{}\" and \"{}\"; move one with to()", name,
           made->device->info().name, input->device->info().name);
    }
    made->device = input->device;
  }
  if (real_type(made->type) == dtype::f64 && made->device && !made->device->info().f64) {
    fail<device_error>("{}: {} needs double precision, which \"{}\" does not have", name,
                       name_of(made->type), made->device->info().name);
  }
  made->inputs = std::move(inputs);
  return made;
}

node_ptr make_buffer(device_ptr device, buffer_ptr storage, dtype type, const layout& where,
                     const image_shape& image) {
  auto made = new_node(node_kind::buffer, type, where.shape);
  static_cast<layout&>(*made) = where;
  made->device = std::move(device);
  made->storage = std::move(storage);
  made->image = image;
  return link("array", std::move(made), {});
}

node_ptr make_scalar(const scalar& value, device_ptr device) {
  auto made = new_node(node_kind::scalar, value.type, {});
  made->value = value;
  made->weak = !device;
  made->device = std::move(device);
  return link("array", std::move(made), {});
}

node_ptr make_copy(node_ptr source) {
  auto made = new_node(node_kind::elementwise, source->type, source->shape);
  made->op = &operation_named("astype");
  return link("copy", std::move(made), only(std::move(source)));
}

node_ptr make_barrier(node_ptr source) {
  auto made = new_node(node_kind::barrier, source->type, source->shape);
  return link("copy", std::move(made), only(std::move(source)));
}

node_ptr make_concat(std::vector<node_ptr> inputs, int axis) {
  node_ptr first = inputs.front();
  std::erase_if(inputs, [&](const node_ptr& input) { return input->shape[axis] == 0; });
  if (inputs.size() <= 1) return inputs.empty() ? first : inputs.front();
  if (inputs.size() > widest_concat) {
    std::vector<node_ptr> joined;
    for (auto part = inputs.begin(); part != inputs.end();) {
      const auto end = part + std::min<std::ptrdiff_t>(widest_concat, inputs.end() - part);
      joined.push_back(make_concat({part, end}, axis));
      part = end;
    }
    return make_concat(std::move(joined), axis);
  }
  dims shape = first->shape;
  shape[axis] = 0;
  for (const node_ptr& input : inputs) shape[axis] += input->shape[axis];
  auto made = new_node(node_kind::concat, first->type, shape);
  made->axis = axis;
  return link("concatenate", std::move(made), std::move(inputs));
}

node_ptr make_gather(node_ptr source, node_ptr indices, int axis) {
  dims shape = source->shape;
  shape[axis] = indices->shape[axis];
  if (source->size == 0 && shape.product() > 0) fail("take: cannot take from an empty axis");
  auto made = new_node(node_kind::gather, source->type, shape);
  made->axis = axis;
  return link("take", std::move(made), {std::move(source), std::move(indices)});
}

node_ptr make_total(const operation& op, node_ptr source) {
  auto made = new_node(node_kind::partials, source->type, {});
  made->op = &op;
  return make_copy(link(op.name, std::move(made), only(std::move(source))));
}

node_ptr make_anchor(std::shared_ptr<const skeleton> anchor, std::vector<node_ptr> operands,
                     dtype type, const dims& shape) {
  const contract terms = anchor->terms();
  for (std::size_t index = 0; index < operands.size(); ++index) {
    node_ptr& operand = operands[index];
    const bool scattered = operand->kind == node_kind::buffer && !operand->is_plain_buffer();
    const bool in_image = operand->image || (operand->is_reshape() && operand->input().image);
    if (terms.operands[index] == front::plain &&
        (scattered || in_image || operand->kind == node_kind::scalar)) {
      operand = make_copy(std::move(operand));
    }
  }
  auto made = new_node(node_kind::anchor, type, shape);
  const std::string_view name = anchor->name();
  made->anchor = std::move(anchor);
  return link(name, std::move(made), std::move(operands));
}

node_ptr make_result(node_ptr anchor, int index, const dims& shape) {
  const std::string_view name = anchor->anchor->name();
  const result_spec spec = anchor->anchor->terms().extra_results[index - 1];
  auto made = new_node(node_kind::result, spec.type, shape);
  made->axis = index;
  return link(name, std::move(made), only(std::move(anchor)));
}

layout layout_of(const node& source) {
  const bool has_own = source.kind == node_kind::buffer || source.kind == node_kind::view;
  return has_own ? static_cast<const layout&>(source) : layout::row_major(source.shape);
}

node_ptr with_layout(node_ptr source, const layout& where) {
  if (source->kind == node_kind::view) return stack_view(source->inputs.front(), where);
  if (source->kind != node_kind::buffer) return stack_view(std::move(source), where);
  auto made = std::make_shared<node>(*source);
  static_cast<layout&>(*made) = where;
  made->size = checked_size(where.shape);
  return made;
}

node_ptr make_view(node_ptr source, const layout& where) {
  const layout current = layout_of(*source);
  if (!current.contiguous()) return stack_view(std::move(source), where);
  return with_layout(std::move(source),
                     {where.shape, where.strides, current.offset + where.offset});
}

node_ptr make_reshape(node_ptr source, const dims& shape) {
  if (source->shape == shape) return source;
  const std::optional<layout> where = layout_of(*source).reshaped(shape);
  return where ? with_layout(std::move(source), *where)
               : make_view(std::move(source), layout::row_major(shape));
}

node_ptr make_broadcast(node_ptr source, const dims& shape) {
  if (source->shape == shape) return source;
  const layout where = layout_of(*source).broadcast_to(shape);
  return with_layout(std::move(source), where);
}

}  // namespace claret::detail
