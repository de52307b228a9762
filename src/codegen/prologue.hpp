#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/scope.hpp"

namespace claret::detail {

/// What each work-item does once, in `BEGIN()`, and the `state` in which it keeps the results:
/// folding the partial results of earlier reductions, and computing everything of one element.
class prologue {
 public:
  prologue(stage& out, function_library& library, signature& parameters);

  /// Whether `asking` should leave `source` to the prologue.
  bool takes(const node& source, const scope& asking);
  value hoist(const node& source);
  value fold(const node& partials);

  /// A new member of `state`, which starts as `initial`.
  value field(const value& initial);

  /// Lets hooks use `state->shared`: local memory of at least `bytes` for each work-item.
  void reserve_shared(std::size_t bytes);

  /// Has the first work-item store the group's scalar members.
  void store_scalars();

  /// The type of `state`, and then the `BEGIN` macro with its function.
  std::string state_type() const;
  std::string begin();

 private:
  bool depends_on_anchor(const node& source);
  value new_field(dtype type, int width);
  std::vector<std::string> guard();

  kernel_parts kernel_;
  scope body_;
  std::string fields_;
  std::size_t shared_bytes_ = 0;
  std::map<const node*, value> hoisted_;
  std::map<const node*, bool> depends_on_anchor_;
  std::vector<std::string> gathering_;  // The three phases of all folds, with barriers between.
  std::vector<std::string> finishing_;
  std::vector<std::string> reading_;
  int field_count_ = 0;
};

}  // namespace claret::detail
