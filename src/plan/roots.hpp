#pragma once

#include <span>
#include <vector>

#include "graph/traversal.hpp"

namespace claret::detail {

/// For each node, whether it is a root: a value that is computed in one place, and can be stored.
/// All other nodes are computed again wherever they are read.
std::vector<bool> choose_roots(const traversal& graph, std::span<const int> outputs, bool fusion);

/// The node whose buffer serves as a plain operand.
const node& plain_source(const node& operand);

inline bool is_leaf(const node& value) {
  return value.kind == node_kind::buffer || value.kind == node_kind::scalar;
}

/// Whether there is nothing to compute.
bool is_void(const node& value);

}  // namespace claret::detail
