#pragma once

#include <cstdint>

#include "graph/node.hpp"

namespace claret::detail {

enum class writing : std::uint8_t { replace, add };

/// Elements of a row-major array, seen as `[outer][rows][inner]`.
struct scatter_target {
  layout where;
  std::int64_t outer;
  std::int64_t rows;
  std::int64_t inner;
};

/// `base` with the elements at `where` replaced by `values`.
node_ptr make_slice_update(node_ptr base, const layout& where, node_ptr values);

/// `base` with `values[o][k][i]` written to `target[o][rows[k]][i]`, for each `k` in order. A row
/// of `target.rows` is skipped.
node_ptr make_scatter(node_ptr base, const scatter_target& target, node_ptr rows, node_ptr values,
                      writing how);

}  // namespace claret::detail
