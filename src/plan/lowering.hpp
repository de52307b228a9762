#pragma once

#include <optional>
#include <vector>

#include "codegen/stage.hpp"
#include "graph/traversal.hpp"

namespace claret::detail {

/// What a plan depends on besides its graph.
struct plan_request {
  static constexpr int none = -1;

  /// For each output, an input whose buffer nobody needs afterwards, or `none`. May be empty.
  std::vector<int> donors{};

  /// For `iterate`: the input with the status before a step. The last output is the one after it.
  int status = none;

  /// For `iterate`: traced inputs and all later slots lie in the buffer of the first slot after the
  /// inputs, at the byte offsets that their bindings hold as values.
  bool arena = false;
};

/// A graph as launches.
struct lowered_graph {
  std::vector<slot_table::slot> slots;
  std::vector<step> steps;
  std::vector<int> output_slots;
  int arena = -1;  ///< Its slot, which the caller fills.
};

/// The outputs must be distinct, and none a leaf.
lowered_graph lower(device_state& device, const traversal& graph, std::span<const node_ptr> outputs,
                    const plan_request& request);

}  // namespace claret::detail
