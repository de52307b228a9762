#include "plan/evaluate.hpp"

#include <algorithm>

#include "graph/elementwise.hpp"
#include "plan/ownership.hpp"
#include "plan/roots.hpp"
#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

traversal& walk(std::span<const node_ptr> outputs) {
  thread_local traversal graph;  // Keeps its memory from call to call.
  graph.walk(outputs);
  return graph;
}

void require_values(const node& wanted) {
  if (wanted.traced) {
    fail(
        "an array inside compile or iterate has no values yet; return it from the function "
        "instead");
  }
}

const device_ptr& device_of(const node& value) {
  return value.device ? value.device : default_device().state();
}

// A view of all of a result, or of nearly all that a skeleton has to write anyway.
bool is_seen_in_input(const node& value) {
  if (value.kind != node_kind::view || is_leaf(value.input()) || value.input().image) return false;
  const std::int64_t spare = value.input().size - value.size;
  const bool is_front = value.input().anchor && value.offset == 0 && value.contiguous();
  return spare == 0 || (is_front && spare <= value.size / 8);
}

// What to compute for a value that is not a buffer, and how to see the value in it.
std::pair<node_ptr, layout> to_compute(node_ptr wanted) {
  if (wanted->weak) {
    const dtype type = common_type({&wanted, 1});
    wanted = make_cast(std::move(wanted), type);
  }
  if (is_seen_in_input(*wanted)) {
    return {wanted->inputs.front(), layout_of(*wanted)};
  }
  const layout where = layout::row_major(wanted->shape);
  return {is_leaf(*wanted) ? make_copy(std::move(wanted)) : std::move(wanted), where};
}

bool can_hold(const node& replaced, const node& output) {
  return replaced.is_plain_buffer() && !replaced.traced && !output.image &&
         replaced.device == output.device && replaced.type == output.type &&
         replaced.size == output.size;
}

// An array that is made from an adopted one shares its memory, but does not write to it.
node_ptr as_value(node_ptr held) {
  return writes_through(held) ? with_layout(held, layout_of(*held)) : std::move(held);
}

// Runs the plan for one output, and returns its storage: that of `spare` where possible.
buffer_ptr run(const device_ptr& device, traversal& graph, const node_ptr& output,
               const node* spare) {
  const int donor = spare != nullptr ? graph.input_in(spare->storage.get()) : plan_request::none;
  plan_request request;
  if (donor != plan_request::none) request.donors.push_back(donor);

  const std::shared_ptr<plan> found = plan_for(*device, graph, {&output, 1}, request);
  frame slots = found->bind(graph.inputs());
  buffer_ptr& storage = slots[found->output_slot(0)].storage;
  // With several launches, one could fail after another has spoilt the old value.
  if (spare != nullptr && donor == plan_request::none && found->steps().size() == 1)
    storage = spare->storage;
  found->run(*device, slots);
  return std::move(storage);
}

void write_through(const node& adopted, node_ptr value) {
  if (is_leaf(*value) || value->kind == node_kind::view || value->image) {
    value = make_copy(std::move(value));
  }
  const buffer_ptr result = run(adopted.device, walk({&value, 1}), value, &adopted);
  if (result == adopted.storage || adopted.size == 0) return;
  check(
      adopted.device->queue().call(clEnqueueCopyBuffer, result->handle(), adopted.storage->handle(),
                                   0, 0, adopted.bytes(), 0, nullptr, nullptr),
      "write to adopted memory");
}

bool must_write_through(const node_ptr& replaced, const node& value) {
  return replaced && writes_through(replaced) && !replaced->image &&
         replaced->device == value.device && replaced->type == value.type &&
         replaced->shape == value.shape;
}

}  // namespace

output_set::output_set(std::vector<node_ptr> wanted) {
  for (const node_ptr& value : wanted) {
    if (!value->device || value->device == device_) continue;
    if (device_) {
      fail("eval: the results are on two devices, \"{}\" and \"{}\"", device_->info().name,
           value->device->info().name);
    }
    device_ = value->device;
  }
  if (!device_) device_ = default_device().state();
  for (node_ptr& value : wanted) {
    if (value->kind == node_kind::buffer && !value->traced) {
      origins_.push_back({std::move(value), 0, {}});
      continue;
    }
    auto [output, where] = to_compute(std::move(value));
    const std::size_t index = std::ranges::find(computed_, output) - computed_.begin();
    if (index == computed_.size()) computed_.push_back(std::move(output));
    origins_.push_back({nullptr, index, where});
  }
}

node_ptr output_set::result(std::size_t index, const plan& ran, const frame& slots) const {
  const auto& [kept, output, where] = origins_[index];
  if (kept) return kept;
  return make_buffer(device_, slots[ran.output_slot(output)].storage, computed_[output]->type,
                     where, computed_[output]->image);
}

std::vector<node_ptr> evaluate(std::vector<node_ptr> wanted) {
  for (const node_ptr& value : wanted) require_values(*value);
  std::vector<node_ptr> results(wanted.size());
  const output_set outputs(std::move(wanted));
  traversal& graph = walk(outputs.computed());
  const std::shared_ptr<plan> found = plan_for(*outputs.device(), graph, outputs.computed(), {});
  frame slots = found->bind(graph.inputs());
  found->run(*outputs.device(), slots);
  for (std::size_t index = 0; index < results.size(); ++index) {
    results[index] = outputs.result(index, *found, slots);
  }
  return results;
}

node_ptr evaluate(node_ptr wanted, const node_ptr& replaced) {
  require_values(*wanted);
  if (must_write_through(replaced, *wanted)) {
    write_through(*replaced, std::move(wanted));
    return replaced;
  }
  if (wanted->kind == node_kind::buffer) return as_value(std::move(wanted));
  const auto [output, where] = to_compute(std::exchange(wanted, nullptr));
  const device_ptr& device = device_of(*output);
  traversal& graph = walk({&output, 1});

  const bool reusable = replaced && can_hold(*replaced, *output) &&
                        !replaced->storage->is_adopted() && graph.holds_alone(replaced);
  buffer_ptr storage = run(device, graph, output, reusable ? replaced.get() : nullptr);
  if (reusable && storage == replaced->storage && where.shape == replaced->shape &&
      where.contiguous()) {
    return replaced;
  }
  return make_buffer(device, std::move(storage), output->type, where, output->image);
}

std::string explain(std::vector<node_ptr> wanted) {
  const output_set outputs(std::move(wanted));
  const std::shared_ptr<plan> found =
      plan_for(*outputs.device(), walk(outputs.computed()), outputs.computed(), {});
  const std::size_t count = found->steps().size();
  std::string summary = fmt::format("{} kernel{} on {}\n", count, count == 1 ? "" : "s",
                                    outputs.device()->info().name);
  std::string sources;
  for (int number = 1; const step& launch : found->steps()) {
    summary += fmt::format("{}. {} {}\n", number, launch.name, launch.note);
    sources += fmt::format("\n// Kernel {}: {}\n{}", number++, launch.name, launch.source.text);
  }
  return summary + sources;
}

}  // namespace claret::detail
