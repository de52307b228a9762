#include "codegen/stage.hpp"

#include <algorithm>

#include "graph/number.hpp"

namespace claret::detail {

stage::stage(plan_draft& draft, const fused_group& group, std::vector<int> result_slots)
    : draft_(draft), group_(group), result_slots_(std::move(result_slots)) {
  for (const member& part : group.members) {
    if (part.role == role::anchor) anchors_.push_back(part.value);
  }
}

const member* stage::find(const node& value) const {
  const auto found = std::ranges::find(group_.members, &value, &member::value);
  return found == group_.members.end() ? nullptr : &*found;
}

bool stage::has(role part) const {
  return std::ranges::contains(group_.members, part, &member::role);
}

bool stage::folds() const {
  return std::ranges::any_of(group_.inlined, [&](const node* value) {
    return value->kind == node_kind::partials && is_loaded(*value);
  });
}

int stage::natural_width() const {
  constexpr std::size_t most_lanes = 16;
  constexpr std::size_t widest_gpu_access = 16;
  constexpr std::size_t widest_gpu_value = 128;
  std::size_t lanes = most_lanes;
  for (const node* value : group_.inlined) {
    if (value->size == 1) continue;
    const std::size_t computed = itemsize(arithmetic_type(value->type));
    if (is_complex(value->type)) lanes = std::min(lanes, most_lanes / 2);
    if (!device().gpu_skeletons) {
      lanes = std::min(lanes,
                       device().vector_bytes / itemsize(real_type(arithmetic_type(value->type))));
      continue;
    }
    const member* part = find(*value);
    const bool streamed = part != nullptr ? part->stored : is_loaded(*value);
    lanes = std::min(
        lanes, streamed ? widest_gpu_access / itemsize(value->type) : widest_gpu_value / computed);
  }
  return static_cast<int>(lanes);
}

bool stage::is_loaded(const node& value) const {
  return draft_.table.slot_of.contains(&value) && find(value) == nullptr;
}

std::optional<memory_view> stage::in_memory(const node& operand) const {
  constexpr std::int64_t aligned = 16;
  if (operand.image || (operand.kind == node_kind::view && operand.input().image))
    return std::nullopt;
  if (operand.kind == node_kind::buffer) {
    return memory_view{&operand,
                       {operand.shape, operand.strides},
                       operand.offset == 0 ? aligned : operand.offset_alignment()};
  }
  if (is_loaded(operand)) return memory_view{&operand, layout::row_major(operand.shape), aligned};
  if (operand.kind == node_kind::view && operand.input().kind != node_kind::buffer &&
      is_loaded(operand.input())) {
    return memory_view{&operand.input(), layout_of(operand), aligned};
  }
  return std::nullopt;
}

bool stage::bypasses_caches_for(int slot) const {
  constexpr std::int64_t least_bytes = 32 << 20;  // Some drivers report an inner cache, or none.
  const auto [type, size] = draft_.table.slots[slot];
  const auto is_read = [&](const node* value) {
    const auto home = draft_.table.slot_of.find(value);
    return is_loaded(*value) && home != draft_.table.slot_of.end() && home->second == slot;
  };
  return allows_cache_bypass_ &&
         size * static_cast<std::int64_t>(itemsize(type)) >=
             std::max(device().global_cache, least_bytes) &&
         std::ranges::none_of(group_.inlined, is_read);
}

int stage::slot_of(const node& value) const {
  const bool is_alias = !is_loaded(value) && value.is_reshape();
  return draft_.table.slot_of.at(is_alias ? &value.input() : &value);
}

std::vector<int> stage::stored_slots() const {
  std::vector<int> slots;
  for (const member& part : group_.members) {
    if (part.stored) slots.push_back(slot_of(part));
  }
  return slots;
}

}  // namespace claret::detail
