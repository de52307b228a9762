#include "array/loop_memory.hpp"

#include <algorithm>
#include <numeric>

#include "array/copy_bytes.cl.hpp"
#include "array/own_kernel.hpp"
#include "array/tracing.hpp"

namespace claret::detail {
namespace {

constexpr std::int64_t largest_arena = std::int64_t{16} << 20;
constexpr std::int64_t fewest_arena_steps = 8;  // To pay for moving in and out.

std::int64_t bytes_of(const slot_table::slot& slot) {
  return slot.size * static_cast<std::int64_t>(itemsize(slot.type));
}

// In an arena, a slot's binding holds its offset as its value.
void bind(binding& slot, const loop_memory::place& where) {
  slot.storage = where.storage;
  slot.value = where.offset;
}

}  // namespace

loop_memory::loop_memory(const step_graph& step, std::span<const array> state,
                         std::int64_t max_steps)
    : step_(step), state_(state), device_(state.front().node()->device) {
  traversal graph;
  graph.walk(step.outputs);
  const std::vector<parameter_use> uses = parameter_uses(graph.inputs(), step.placeholders);
  std::int64_t state_bytes = 0;
  for (const array& field : state) state_bytes += field.node()->bytes();
  if (device_->info().gpu_skeletons && max_steps >= fewest_arena_steps &&
      4 * state_bytes <= largest_arena) {
    choose_plan(graph, true);
    in_arena_ = suits_arena(graph);
  }
  if (!in_arena_) choose_plan(graph, false);

  frames_.fill(plan_->bind(graph.inputs()));
  place_fields(graph.inputs().size());
  if (in_arena_) move_into_arena(graph.inputs().size());
  for (const int parity : {0, 1}) {
    for (const auto [input, field] : uses) bind(frames_[parity][input], places_[field][parity]);
    for (std::size_t output = 0; output < step.outputs.size(); ++output) {
      bind(frames_[parity][plan_->output_slot(output)], places_[step.fields[output]][1 - parity]);
    }
  }
}

void loop_memory::choose_plan(traversal& graph, bool in_arena) {
  const auto input_of = [&](const node_ptr& placeholder) {
    return graph.input_in(placeholder->storage.get());
  };
  plan_request request{.status = input_of(step_.placeholders.back()), .arena = in_arena};
  for (const int field : step_.fields)
    request.donors.push_back(input_of(step_.placeholders[field]));
  plan_ = plan_for(*device_, graph, step_.outputs, request);
  for (std::size_t output = 0; output < step_.outputs.size(); ++output) {
    const int slot = plan_->output_slot(output);
    if (slot >= std::ssize(graph.inputs()) || slot == request.donors[output]) continue;
    // A field would move into the place of another.
    request.donors.clear();
    plan_ = plan_for(*device_, graph, step_.outputs, request);
    return;
  }
}

// Hand-written kernels and images need buffers of their own.
bool loop_memory::suits_arena(const traversal& graph) const {
  const int inputs = static_cast<int>(graph.inputs().size());
  const auto needs_buffer = [&](const argument& given) {
    return given.from == argument::source::slot && given.index != inputs &&
           (given.index > inputs || graph.inputs()[given.index]->traced);
  };
  const std::span slots = std::span(plan_->slots()).subspan(inputs);
  return std::transform_reduce(slots.begin(), slots.end(), std::int64_t{0}, std::plus(),
                               bytes_of) <= largest_arena &&
         std::ranges::none_of(plan_->steps(), [&](const step& launch) {
           return std::ranges::any_of(launch.arguments, needs_buffer);
         });
}

// In an arena, the place gets its storage once all sizes are known.
loop_memory::place loop_memory::reserve(std::int64_t bytes) {
  constexpr std::int64_t alignment = 256;
  if (!in_arena_) return {device_->allocate(bytes)};
  return {nullptr,
          std::exchange(arena_bytes_, arena_bytes_ + (ceil_div(bytes, alignment) * alignment))};
}

void loop_memory::place_fields(std::size_t inputs) {
  for (const array& field : state_) {
    const place first = in_arena_ ? reserve(field.node()->bytes()) : place{field.node()->storage};
    places_.push_back({first, first});
  }
  for (std::size_t output = 0; output < step_.outputs.size(); ++output) {
    if (std::cmp_less(plan_->output_slot(output), inputs)) continue;
    places_[step_.fields[output]][1] = reserve(step_.outputs[output]->bytes());
  }
}

// The arena's own slot is the first after the inputs.
void loop_memory::move_into_arena(std::size_t inputs) {
  for (std::size_t slot = inputs + 1; slot < plan_->slots().size(); ++slot) {
    const place temporary = reserve(bytes_of(plan_->slots()[slot]));
    for (frame& slots : frames_) bind(slots[slot], temporary);
  }
  const buffer_ptr arena = device_->allocate(arena_bytes_);
  for (frame& slots : frames_) slots[inputs].storage = arena;
  for (std::size_t field = 0; field < state_.size(); ++field) {
    for (place& each : places_[field]) each.storage = arena;
    copy({state_[field].node()->storage}, places_[field][0], state_[field].node()->bytes());
  }
}

// By a kernel, since a GPU idles while it hands work to its copy engine and back.
void loop_memory::copy(const place& from, const place& to, std::int64_t bytes) const {
  if (bytes == 0) return;
  const auto as_bytes = [&](const place& where) {
    return expr(
        make_buffer(device_, where.storage, dtype::u8, layout::row_major({where.offset + bytes})));
  };
  const std::int64_t group_size = std::min<std::int64_t>(256, device_->info().max_work_group_size);
  own_kernel(device(device_), copy_bytes_cl, "copy_bytes")(
      ndrange::covering(ceil_div(bytes, 16), group_size), as_bytes(from), from.offset, as_bytes(to),
      to.offset, bytes);
}

buffer_ptr loop_memory::final_storage(int field, std::int64_t steps) const {
  const place& last = places_[field][steps % 2];
  if (!in_arena_) return last.storage;
  const node& start = *state_[field].node();
  if (std::ranges::contains(step_.fields, field)) copy(last, {start.storage}, start.bytes());
  return start.storage;
}

}  // namespace claret::detail
