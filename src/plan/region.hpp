#pragma once

#include <cstdint>
#include <vector>

#include "graph/traversal.hpp"

namespace claret::detail {

/// A root's use of a leaf or of another root.
struct access {
  static constexpr std::int64_t anywhere = 0;
  static constexpr std::int64_t by_pointer = -1;

  int source;

  /// If positive, element `i` of the reader's domain needs only element `i / divisor`.
  std::int64_t divisor;

  friend auto operator<=>(const access&, const access&) = default;
};

/// A root with the nodes that are computed as part of it.
struct region {
  int root;
  std::int64_t domain;  ///< The number of elements that it visits.
  std::vector<int> inlined;
  std::vector<access> reads;
};

region region_of(const traversal& graph, const std::vector<bool>& is_root, int root);

}  // namespace claret::detail
