#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "claret/array.hpp"
#include "plan/plan.hpp"

namespace claret::detail {

/// One step of a loop as a graph. The last field of the state is the status.
struct step_graph {
  std::vector<node_ptr> placeholders;  ///< For each field.
  std::vector<node_ptr> outputs;
  std::vector<int> fields;  ///< For each output. A field that the step passes on has none.
};

/// The plan of a step, and where its state lies before even and before odd steps. Each field is
/// updated in place, or else goes back and forth between two places.
///
/// A GPU waits for the launches of a small loop, and each buffer argument adds a tenth to the cost
/// of a launch. So such a loop keeps its state and temporaries in one buffer, the arena.
class loop_memory {
 public:
  struct place {
    buffer_ptr storage;
    std::int64_t offset = 0;  ///< In bytes.
  };

  /// The loop may write the buffers of `state`.
  loop_memory(const step_graph& step, std::span<const array> state, std::int64_t max_steps);

  const plan& step_plan() const { return *plan_; }
  void enqueue_step(std::int64_t number) { plan_->run(*device_, frames_[number % 2]); }
  const place& status(std::int64_t steps) const { return places_.back()[steps % 2]; }

  /// A buffer with the field as it is after this many steps.
  buffer_ptr final_storage(int field, std::int64_t steps) const;

 private:
  void choose_plan(traversal& graph, bool in_arena);
  bool suits_arena(const traversal& graph) const;
  void place_fields(std::size_t inputs);
  void move_into_arena(std::size_t inputs);
  place reserve(std::int64_t bytes);
  void copy(const place& from, const place& to, std::int64_t bytes) const;

  const step_graph& step_;
  std::span<const array> state_;
  device_ptr device_;
  std::shared_ptr<plan> plan_;
  std::vector<std::array<place, 2>> places_;  // For each field.
  std::array<frame, 2> frames_;
  bool in_arena_ = false;
  std::int64_t arena_bytes_ = 0;
};

}  // namespace claret::detail
