#include "plan/lowering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <set>

#include "plan/fusion.hpp"
#include "plan/map.hpp"
#include "plan/roots.hpp"

namespace claret::detail {
namespace {

constexpr int never = -1;
constexpr int forever = INT_MAX;

bool needs_wide_indices(const node* value) {
  constexpr std::int64_t limit = std::int64_t{1} << 30;  // Leaves loops room to overshoot.
  std::int64_t span = 0;
  for (int axis = 0; axis < value->strides.size(); ++axis) {
    span += std::abs(value->strides[axis]) * (value->shape[axis] - 1);
  }
  return std::max(span, value->size) >= limit;
}

std::string describe(const fused_group& group, const stage& out, std::string_view reason) {
  std::vector<std::string> names;
  for (const node* value : group.inlined) {
    if (out.is_loaded(*value) || (value->op == nullptr && !value->anchor)) continue;
    const std::string_view name = value->anchor ? value->anchor->name() : value->op->name;
    names.push_back(
        fmt::format("{}{}", value->kind == node_kind::partials ? "reduce by " : "", name));
  }
  return fmt::format("computes {}; starts a kernel because {}", fmt::join(names, ", "), reason);
}

std::vector<std::string> labels_in(const fused_group& group, const stage& out) {
  std::vector<std::string> labels;
  for (const node* value : group.inlined) {
    if (!value->label || is_leaf(*value) || out.is_loaded(*value)) continue;
    if (!std::ranges::contains(labels, *value->label)) labels.push_back(*value->label);
  }
  return labels;
}

// Gives stored values their buffers, and has each cluster's skeleton write its launches.
class lowerer {
 public:
  lowerer(device_state& device, const traversal& graph, std::span<const node_ptr> outputs,
          const plan_request& request)
      : graph_(graph), draft_{device}, last_reader_(graph.nodes().size(), never) {
    for (const node_ptr& output : outputs) outputs_.push_back(graph.number_of(*output));
    clusters_ = fuse(graph, outputs_, device.info(), device.fusion());
    draft_.wide_indices = std::ranges::any_of(graph.nodes(), needs_wide_indices);
    find_last_readers();
    add_inputs();
    for (std::size_t output = 0; output < request.donors.size(); ++output) {
      if (request.donors[output] == plan_request::none) continue;
      donor_of_[outputs[output].get()] = request.donors[output];
      donated_.insert(request.donors[output]);
    }
    if (request.status != plan_request::none) {
      const int arena = request.arena ? table().add(dtype::u8, 0) : -1;
      draft_.guard = {request.status, table().add(dtype::i64, 1), arena};
      table().slot_of[outputs.back().get()] = draft_.guard->after;
    }
  }

  lowered_graph run() && {
    for (const node* value : graph_.nodes()) {
      if (!is_leaf(*value) && is_void(*value)) table().slot_of[value] = table().add(value->type, 0);
      if (value->kind == node_kind::result) results_.emplace(&value->input(), value);
    }
    for (now_ = 0; now_ < std::ssize(clusters_); ++now_) emit(clusters_[now_]);
    std::vector<int> output_slots;
    output_slots.reserve(outputs_.size());
    for (const int output : outputs_) output_slots.push_back(table().slot_of.at(&at(output)));
    return {std::move(table().slots), std::move(draft_.steps), std::move(output_slots),
            draft_.guard ? draft_.guard->arena : -1};
  }

 private:
  const node& at(int number) const { return *graph_.nodes()[number]; }
  slot_table& table() { return draft_.table; }
  int last_reader(const node& value) const { return last_reader_[graph_.number_of(value)]; }

  void find_last_readers() {
    for (int index = 0; index < std::ssize(clusters_); ++index) {
      for (const cluster::entry& entry : clusters_[index].entries) {
        for (const access& read : entry.reads) last_reader_[read.source] = index;
      }
    }
    for (const int output : outputs_) last_reader_[output] = forever;
  }

  void add_inputs() {
    for (const node* input : graph_.inputs()) {
      table().input_of[input] = table().add(input->type, input->size);
      if (input->kind == node_kind::buffer) occupy(graph_.input_in(input->storage.get()), *input);
    }
  }

  void occupy(int slot, const node& value) {
    table().slot_of[&value] = slot;
    int& until = needed_until_.try_emplace(slot, never).first->second;
    until = std::max(until, last_reader(value));
  }

  // The current cluster's reads of a slot.
  std::vector<std::pair<const cluster::entry*, access>> reads_of(int slot) {
    std::vector<std::pair<const cluster::entry*, access>> found;
    for (const cluster::entry& entry : clusters_[now_].entries) {
      for (const access& read : entry.reads) {
        const auto home = table().slot_of.find(&at(read.source));
        if (home != table().slot_of.end() && home->second == slot) found.emplace_back(&entry, read);
      }
    }
    return found;
  }

  bool is_spent(int slot) {
    const bool is_ours = slot >= std::ssize(graph_.inputs()) || donated_.contains(slot);
    return is_ours && needed_until_[slot] <= now_;
  }

  // Each element of the slot must be read only by the work-item that writes it, and before that.
  bool can_write_over(int slot, const cluster::entry& writer) {
    const cluster& host = clusters_[now_];
    const node& value = at(writer.root);
    const bool written_last = host.terms.sweeps ? writer.role == role::sweep
                                                : std::ranges::count(host.entries, role::anchor,
                                                                     &cluster::entry::role) <= 1;
    if (value.size == 1 || !written_last || !is_spent(slot) ||
        table().slots[slot].type != value.type)
      return false;
    return std::ranges::all_of(reads_of(slot), [&](const auto& use) {
      const auto& [reader, read] = use;
      const node& source = at(read.source);
      return read.divisor == 1 && reader->domain == value.size && source.size == value.size &&
             (reader->role != role::anchor || host.terms.sweeps) &&
             (source.kind != node_kind::buffer || source.is_plain_buffer());
    });
  }

  void assign_slot(const cluster::entry& entry) {
    const node& value = at(entry.root);
    if (table().slot_of.contains(&value)) return;
    const auto donor = donor_of_.find(&value);
    const bool in_place = donor != donor_of_.end() && can_write_over(donor->second, entry);
    occupy(in_place ? donor->second : table().add(value.type, value.size), value);
  }

  int slot_starting_as(const node_ptr& operand) {
    const int slot = table().slot_of.at(&plain_source(*operand));
    if (is_spent(slot) && reads_of(slot).size() == 1) return slot;

    const node_ptr copy = make_copy(operand);
    const int fresh = table().slot_of[copy.get()] = table().add(copy->type, copy->size);
    const fused_group group{
        {{copy.get(), role::tail, true}}, {copy.get(), operand.get()}, copy->size};
    stage out(draft_, group, {});
    emit_map(out);
    draft_.steps.back().note = "copies an array that is about to be written and is still needed";
    table().slot_of.erase(copy.get());
    return fresh;
  }

  // The slots that a skeleton writes by itself: all but that of a result with a tail.
  std::vector<int> result_slots(const cluster& host) {
    if (host.anchor == nullptr) return {};
    std::vector<result_spec> specs{{host.anchor->type, host.anchor->size}};
    specs.append_range(host.terms.extra_results);
    std::vector<int> slots(specs.size(), never);
    for (std::size_t index = host.terms.tail ? 1 : 0; index < specs.size(); ++index) {
      const int operand = index < host.terms.overwrites.size() ? host.terms.overwrites[index] : -1;
      slots[index] = operand >= 0 ? slot_starting_as(host.anchor->inputs[operand])
                                  : table().add(specs[index].type, specs[index].size);
    }
    if (!host.terms.tail) occupy(slots.front(), *host.anchor);
    const auto [first, last] = results_.equal_range(host.anchor);
    for (const auto& [anchor, result] : std::ranges::subrange(first, last))
      occupy(slots[result->axis], *result);
    return slots;
  }

  void emit(const cluster& host) {
    std::vector<int> results = result_slots(host);
    fused_group group{.members = {}, .inlined = {}, .size = host.size};
    std::set<int> inlined;
    for (const cluster::entry& entry : host.entries) {
      const bool stored = last_reader_[entry.root] > now_;
      if (stored) assign_slot(entry);
      group.members.push_back({&at(entry.root), entry.role, stored});
      inlined.insert(entry.inlined.begin(), entry.inlined.end());
      for (const access& read : entry.reads) inlined.insert(read.source);
    }
    for (const int number : inlined) group.inlined.push_back(&at(number));

    const std::size_t first_step = draft_.steps.size();
    stage out(draft_, group, std::move(results));
    if (host.anchor != nullptr) {
      host.anchor->anchor->emit(out);
    } else if (host.size > 0) {
      emit_map(out);
    }
    emit_unclaimed_scalars(out);
    for (std::size_t index = first_step; index < draft_.steps.size(); ++index) {
      draft_.steps[index].note = index == first_step ? describe(group, out, host.reason)
                                                     : "is a further launch of the same skeleton";
      draft_.steps[index].labels = labels_in(group, out);
    }
  }

  const traversal& graph_;
  plan_draft draft_;
  std::vector<int> outputs_;
  std::vector<cluster> clusters_;
  int now_ = 0;                      // The cluster being emitted.
  std::vector<int> last_reader_;     // For each node, a cluster.
  std::map<int, int> needed_until_;  // For each slot, a cluster.
  std::map<const node*, int> donor_of_;
  std::set<int> donated_;
  std::multimap<const node*, const node*> results_;  // By anchor.
};

}  // namespace

lowered_graph lower(device_state& device, const traversal& graph, std::span<const node_ptr> outputs,
                    const plan_request& request) {
  return lowerer(device, graph, outputs, request).run();
}

}  // namespace claret::detail
