#pragma once

#include <cstdint>
#include <vector>

#include "plan/map.hpp"

namespace claret::detail {

/// An operand seen as `[outer][length][inner]`, with the middle axis cut into chunks.
struct axis_split {
  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;
  std::int64_t chunk;

  std::int64_t parts() const { return ceil_div(length, chunk); }
};

/// A skeleton that combines elements by `op` along one axis, each chunk by itself.
class along_axis : public skeleton {
 public:
  along_axis(const operation& op, const axis_split& split) : op_(op), split_(split) {}

  const operation& op() const { return op_; }

  void add_to_key(std::vector<std::int64_t>& key) const override;

 protected:
  /// The arguments `outer`, `extent`, `inner`, `chunk` and `parts`.
  void add_sizes(kernel_writer& kernel) const;

  /// For values of `width` lanes: `WIDTH`, the type `lanes`, `IDENTITY`, `COMBINE(a, b)` and
  /// `SETTLE(total, run)`, each with `suffix` after its name.
  void define_combining(kernel_writer& kernel, dtype type, int width,
                        std::string_view suffix) const;

  /// Reduces or scans columns on a CPU, through hooks with the suffixes `_vector` and `_single`.
  void launch_strips(kernel_writer& kernel, const stage& out, bool scans) const;

  const operation& op_;
  axis_split split_;
};

/// The natural width, or less if that would not fit into `extent` elements.
int width_within(std::int64_t extent, const stage& out);

/// The chunk that cuts an axis into enough parts to fill the device.
std::int64_t filling_chunk(const device_info& device, std::int64_t outer, std::int64_t length,
                           std::int64_t inner);

/// These give `[outer][parts][inner]` elements in `shape`. For rows, `inner` must be 1.
node_ptr make_row_reduction(const operation& op, node_ptr source, const axis_split& split,
                            const dims& shape);
node_ptr make_column_reduction(const operation& op, node_ptr source, const axis_split& split,
                               const dims& shape);

/// One of those two, as `split.inner` asks.
node_ptr reduce_chunks(const operation& op, node_ptr source, const axis_split& split,
                       const dims& shape);

/// `source` reduced along the whole axis, in stages if there are too few results to fill the
/// device.
node_ptr make_axis_reduction(const operation& op, node_ptr source, std::int64_t length,
                             std::int64_t inner, const dims& shape);

/// The running results along the axis, in the shape of `source`.
node_ptr make_scan(const operation& op, const node_ptr& source, std::int64_t length,
                   std::int64_t inner);

inline const device_info& device_of(const node& value) {
  return value.device ? value.device->info() : default_device().info();
}

/// The launch of a GPU skeleton in which `TEAM` work-items take one chunk of a row, each `COUNT`
/// vectors in a round. `ONE_ROUND` tells whether that covers the chunk, which it does with up to
/// `most_held` elements for each work-item.
grid form_teams(kernel_writer& kernel, const device_info& device, const axis_split& split,
                int width, std::int64_t largest, std::int64_t most_held = 32);

}  // namespace claret::detail
