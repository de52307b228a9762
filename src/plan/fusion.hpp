#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "codegen/stage.hpp"
#include "plan/region.hpp"

namespace claret::detail {

/// Roots that share a kernel, or the launches of one skeleton.
struct cluster {
  struct entry : region {
    detail::role role;
  };

  std::vector<entry> entries;    ///< Each after those that it reads.
  const node* anchor = nullptr;  ///< The first one.
  contract terms{};
  std::int64_t size = 0;    ///< Of the tail; 0 while there are only scalars.
  std::string_view reason;  ///< Why its first root could not join an earlier cluster.
};

/// Sorts the roots of a graph into clusters, in an order in which they can run.
std::vector<cluster> fuse(const traversal& graph, std::span<const int> outputs,
                          const device_info& device, bool fusion);

}  // namespace claret::detail
