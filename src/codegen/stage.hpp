#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "codegen/step.hpp"
#include "graph/node.hpp"

namespace claret::detail {

/// A node's part in a fused group.
enum class role : std::uint8_t {
  anchor,  ///< The skeleton computes it.
  tail,    ///< Elementwise, with the size of the group's result.
  sweep,   ///< Elementwise, with the size of the anchor's first operand.
  total,   ///< A full reduction of something with the size of the group's result.
  scalar,  ///< One element, known when the kernel begins.
};

struct member {
  const node* value;
  detail::role role;
  bool stored = false;  ///< Someone outside the group needs it.

  /// Whether it has an element for each of the group's result.
  bool spans_result() const { return role == role::anchor || role == role::tail; }
};

/// The nodes that the planner gives to one skeleton. Members come after those that they read.
struct fused_group {
  std::vector<member> members;
  std::vector<const node*> inlined;  ///< The members, and all that they compute or load directly.
  std::int64_t size = 0;             ///< Of the anchors' result, or of a map without an anchor.
};

/// The buffers of a plan. Slot `k` belongs to input `k`; results and scratch follow.
struct slot_table {
  struct slot {
    dtype type;
    std::int64_t size;
  };

  std::vector<slot> slots;
  std::unordered_map<const node*, int> slot_of;   ///< For buffers and stored members.
  std::unordered_map<const node*, int> input_of;  ///< For buffers and scalars.

  int add(dtype type, std::int64_t size) {
    slots.push_back({type, size});
    return static_cast<int>(slots.size()) - 1;
  }
};

/// The slots of `iterate`'s i64 status before and after a step. A negative one ends the loop.
struct guard_slots {
  int before;
  int after;
  int arena =
      -1;  ///< The slot of a buffer that holds all but the captured arrays, if there is one.
};

/// What all the stages of a plan share.
struct plan_draft {
  device_state& device;
  slot_table table{};
  std::optional<guard_slots> guard{};
  bool wide_indices = false;  ///< Whether 32 bits might not hold an index.
  std::vector<step> steps{};
};

/// An operand that lies in memory, for a skeleton that addresses it itself.
struct memory_view {
  const node* storage;     ///< The node to pass to `kernel_writer::pointer`.
  layout where;            ///< Relative to that pointer.
  std::int64_t alignment;  ///< Of that pointer: a power of two up to 16, in elements.
};

/// What a skeleton sees of the plan: its group, and a place for its launches.
class stage {
 public:
  stage(plan_draft& draft, const fused_group& group, std::vector<int> result_slots);

  const device_info& device() const { return draft_.device.info(); }
  plan_draft& draft() { return draft_; }
  const fused_group& group() const { return group_; }

  /// The group's anchors: one, or a chain in order.
  const std::vector<const node*>& anchors() const { return anchors_; }
  const node& anchor() const { return *anchors_.front(); }
  const node& operand(std::size_t index) const { return anchor().input(index); }

  /// The member that `value` is, or null.
  const member* find(const node& value) const;
  bool has(role part) const;

  /// Whether the kernel will begin by folding the partial results of a reduction.
  bool folds() const;

  /// The number of lanes that suits the device and the types of the group's memory traffic.
  int natural_width() const;

  /// Whether `value` comes out of a buffer: an input, or an earlier group's result.
  bool is_loaded(const node& value) const;
  std::optional<memory_view> in_memory(const node& operand) const;

  /// The slot of a plain operand.
  int slot_of(const node& value) const;

  /// The slot of a stored member, and those of all.
  int slot_of(const member& part) const { return draft_.table.slot_of.at(part.value); }
  std::vector<int> stored_slots() const;

  /// The slot of a result of a skeleton that has no tail.
  int result_slot(std::size_t index = 0) const { return result_slots_[index]; }

  /// A buffer that lives from the first to the last of this stage's launches that name it.
  int scratch(dtype type, std::int64_t size) { return draft_.table.add(type, size); }

  /// For a CPU skeleton that writes its results in runs of whole cache lines.
  void allow_cache_bypass() { allows_cache_bypass_ = true; }

  /// Whether vectors should go to this slot past the caches, which spares reading it first.
  bool bypasses_caches_for(int slot) const;

  void add(step launch) { draft_.steps.push_back(std::move(launch)); }

  /// True for the first caller only, whose kernel then stores the scalar members.
  bool claim_scalars() { return !std::exchange(scalars_claimed_, true); }
  bool scalars_claimed() const { return scalars_claimed_; }

 private:
  plan_draft& draft_;
  const fused_group& group_;
  std::vector<const node*> anchors_;
  std::vector<int> result_slots_;
  bool scalars_claimed_ = false;
  bool allows_cache_bypass_ = false;
};

}  // namespace claret::detail
