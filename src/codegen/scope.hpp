#pragma once

#include <map>
#include <utility>
#include <vector>

#include "codegen/indexer.hpp"
#include "codegen/stage.hpp"

namespace claret::detail {

class prologue;

/// What the generated functions of one kernel share.
struct kernel_parts {
  stage& out;
  function_library& library;
  signature& parameters;
  prologue& once;
};

/// The body of one generated function. This is the only place that turns nodes into OpenCL, so
/// strides, broadcasting, f16 and complex numbers exist nowhere else.
class scope {
 public:
  scope(const kernel_parts& kernel, int width);

  statements& code() { return code_; }
  indexer& indices() { return indices_; }
  int width() const { return indices_.width(); }

  /// Makes `known` the value of a node at every position that this function will ask for.
  void give(const node& source, value known) { given_[&source] = std::move(known); }

  /// The row-major elements of `source` at `at`: one for all lanes if they do not differ.
  value evaluate(const node& source, const position& at);

  /// The same, always with all the lanes.
  value evaluate_lanes(const node& source, const position& at);

  /// `index`, an integer, as a coordinate below `extent`. Negative ones count from the end, and
  /// those out of range become 0 and are reported.
  position checked_coordinate(const value& index, std::int64_t extent);

  void store(int slot, const value& lanes, const position& at);

  /// Computes those of `members` that are stored, and then stores them. All loads come before the
  /// first store, which is what lets a result take the buffer of an operand.
  void store_members(const std::vector<const member*>& members, const position& at);

 private:
  struct around_axis {
    position outer;
    position along;
    position inner;
    std::int64_t inner_size;

    position with(const position& coordinate, std::int64_t extent) const;
  };

  value compute(const node& source, const position& at);
  value load(const node& source, const position& at);
  value apply(const node& source, const position& at);
  value gather(const node& source, const position& at);
  value concat(const node& source, const position& at);
  value concat_by_branch(const node& source, const around_axis& at, const lane_address& along,
                         bool can_straddle);
  value concat_by_select(const node& source, const around_axis& at);
  value broadcast_input(const node& consumer, const node& input, const position& at);
  around_axis split(const node& source, const position& at);

  kernel_parts kernel_;
  statements code_;
  indexer indices_;
  std::map<const node*, value> given_;
  std::map<std::pair<const node*, position>, value> known_;
};

}  // namespace claret::detail
