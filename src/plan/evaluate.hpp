#pragma once

#include <span>
#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace claret::detail {

/// The nodes that a plan must compute for some wanted values. Buffers need nothing, a value wanted
/// twice is computed once, and a rearranged result is computed as it is and then viewed.
class output_set {
 public:
  explicit output_set(std::vector<node_ptr> wanted);

  std::size_t size() const { return origins_.size(); }
  const device_ptr& device() const { return device_; }
  const std::vector<node_ptr>& computed() const { return computed_; }

  /// Wanted value `index` as a buffer, after a run of the plan for `computed()`.
  node_ptr result(std::size_t index, const plan& ran, const frame& slots) const;

 private:
  struct origin {
    node_ptr kept;  // A buffer, or else null.
    std::size_t output;
    layout where;
  };

  device_ptr device_;
  std::vector<node_ptr> computed_;
  std::vector<origin> origins_;
};

/// Enqueues what `wanted` needs, and returns buffers.
std::vector<node_ptr> evaluate(std::vector<node_ptr> wanted);

/// The same for one value. If nothing else holds the buffer of `replaced`, it may be reused.
node_ptr evaluate(node_ptr wanted, const node_ptr& replaced = nullptr);

/// The launches that `evaluate` would enqueue, as text.
std::string explain(std::vector<node_ptr> wanted);

}  // namespace claret::detail
