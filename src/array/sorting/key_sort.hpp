#pragma once

#include <cstdint>

#include "graph/node.hpp"

namespace claret::detail {

struct sort_request {
  int bits;           ///< At least one; the keys' higher bits are zero. Fewer sort faster.
  std::int64_t keep;  ///< Only this many of each row's least keys are wanted.
  bool with_order;
  bool with_keys = true;
};

/// Each is null unless it was asked for.
struct sorted_keys {
  node_ptr keys;
  node_ptr order;  ///< As i32, the place in its row that each key had.
};

/// Sorts u32 or u64 `keys` along their last axis. Equal keys keep their order. Elementwise work
/// fuses in front, and behind the order, or behind the keys if there is no order.
sorted_keys make_key_sort(node_ptr keys, const sort_request& request);

}  // namespace claret::detail
