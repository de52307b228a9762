#include "graph/traversal.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace claret::detail {
namespace {

std::int64_t hash_of(std::string_view name) {
  return static_cast<std::int64_t>(std::hash<std::string_view>()(name));
}

}  // namespace

void address_map::clear() {
  cells_.assign(initial_cells, {});
  used_ = 0;
}

std::size_t address_map::probe(const void* address) const {
  const std::size_t mask = cells_.size() - 1;
  std::size_t index = (std::hash<const void*>()(address) * 0x9E3779B97F4A7C15U >> 32) & mask;
  while (cells_[index].address != nullptr && cells_[index].address != address) {
    index = (index + 1) & mask;
  }
  return index;
}

int address_map::find(const void* address) const { return cells_[probe(address)].number; }

void address_map::insert(const void* address, int number) {
  if (2 * ++used_ > cells_.size()) {
    for (const cell& old : std::exchange(cells_, std::vector<cell>(4 * cells_.size()))) {
      if (old.address != nullptr) cells_[probe(old.address)] = old;
    }
  }
  cells_[probe(address)] = {address, number};
}

void traversal::walk(std::span<const node_ptr> outputs) {
  nodes_.clear();
  outside_holders_.clear();
  inputs_.clear();
  key_.clear();
  stack_.clear();
  numbers_.clear();
  for (const node_ptr& output : outputs) {
    if (number_of(*output) == address_map::absent) stack_.push_back({&output, 0});
    while (!stack_.empty()) {
      auto& [value, next_input] = stack_.back();
      if (next_input == (*value)->inputs.size()) {
        add(*value);
        stack_.pop_back();
      } else if (const node_ptr& input = (*value)->inputs[next_input++];
                 number_of(*input) == address_map::absent) {
        stack_.push_back({&input, 0});
      }
    }
    const int number = number_of(*output);
    --outside_holders_[number];
    key_.push_back(~number);
  }
}

void traversal::add(const node_ptr& value) {
  const node& n = *value;
  numbers_.insert(&n, static_cast<int>(nodes_.size()));
  nodes_.push_back(&n);
  outside_holders_.push_back(value.use_count());

  key_.push_back(static_cast<std::int64_t>(n.kind) | (static_cast<std::int64_t>(n.type) << 8) |
                 (std::int64_t{n.shape.size()} << 16) | (std::int64_t{n.axis} << 24) |
                 (std::int64_t{n.image ? 1 : 0} << 39) | (std::ssize(n.inputs) << 40));
  key_.append_range(n.shape);
  for (const node_ptr& input : n.inputs) {
    const int number = number_of(*input);
    --outside_holders_[number];
    key_.push_back(number);
  }
  if (n.op != nullptr) key_.push_back(std::bit_cast<std::intptr_t>(n.op));
  if (n.anchor) {
    key_.push_back(hash_of(n.anchor->name()));
    n.anchor->add_to_key(key_);
  }
  if (const auto [batches, channels, rows, columns] = n.image; n.image) {
    key_.insert(key_.end(), {batches, channels, rows, columns, n.offset});
  }
  if (n.kind == node_kind::buffer || n.kind == node_kind::view) add_layout(n);
  if (n.kind == node_kind::buffer || n.kind == node_kind::scalar) inputs_.push_back(&n);
}

void traversal::add_layout(const node& value) {
  key_.append_range(value.strides);
  if (value.kind == node_kind::view) {
    key_.push_back(value.offset);
    return;
  }
  // A buffer's offset is an argument, so a plan depends only on how well it is aligned.
  key_.push_back(value.offset_alignment());
  if (input_in(value.storage.get()) == address_map::absent) {
    numbers_.insert(value.storage.get(), static_cast<int>(inputs_.size()));
  }
  key_.push_back(input_in(value.storage.get()));
}

bool traversal::holds_alone(const node_ptr& target) const {
  const bool in_graph = number_of(*target) != address_map::absent;
  if (!in_graph && target.use_count() > 1) return false;
  long known_holders = in_graph ? 0 : 1;

  // Whoever holds a node that leads to the storage could still read the storage.
  thread_local std::vector<bool> leads_there;
  leads_there.assign(nodes_.size(), false);
  for (std::size_t number = 0; number < nodes_.size(); ++number) {
    const node& value = *nodes_[number];
    const bool is_there = value.storage == target->storage;
    known_holders += is_there ? 1 : 0;
    leads_there[number] = is_there || std::ranges::any_of(value.inputs, [&](const node_ptr& input) {
                            return leads_there[number_of(*input)];
                          });
    const long allowed = &value == target.get() ? 1 : 0;
    if (leads_there[number] && outside_holders_[number] > allowed) return false;
  }
  return target->storage.use_count() == known_holders;
}

}  // namespace claret::detail
