#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "plan/lowering.hpp"

namespace claret::detail {

/// What one slot holds in one run.
struct binding {
  buffer_ptr storage;
  std::int64_t offset = 0;
  scalar value;
};

/// One binding for each slot of a plan.
using frame = std::vector<binding>;

/// Launches that can be replayed on other inputs of the same form. It holds no arrays.
class plan {
 public:
  plan(lowered_graph lowered, std::size_t inputs);

  const std::vector<step>& steps() const { return lowered_.steps; }
  const std::vector<slot_table::slot>& slots() const { return lowered_.slots; }
  int output_slot(std::size_t output) const { return lowered_.output_slots[output]; }

  /// A frame with these inputs, which are those of a walk with this plan's key.
  frame bind(std::span<const node* const> inputs) const;

  /// Enqueues the launches. Outputs get new buffers unless their slots already hold one.
  void run(device_state& device, frame& slots);

  /// Launches each step several times in a row, and returns the seconds that one launch takes.
  std::vector<double> time_steps(device_state& device, frame slots);

 private:
  struct prepared_step {
    program_ptr program;
    owned_kernel kernel;
    std::vector<int> releases;  // Temporary slots that no later step uses.
  };

  void build(device_state& device);
  void provide(device_state& device, frame& slots, int slot, const image_shape& image = {}) const;
  void launch(device_state& device, frame& slots, const step& next, cl_kernel kernel) const;

  lowered_graph lowered_;
  std::vector<prepared_step> prepared_;
  std::mutex mutex_;  // A kernel object holds the arguments of one launch at a time.
  bool built_ = false;
};

/// The device's plan for the graph that has just been walked from `outputs`.
std::shared_ptr<plan> plan_for(device_state& device, traversal& graph,
                               std::span<const node_ptr> outputs, const plan_request& request);

}  // namespace claret::detail
