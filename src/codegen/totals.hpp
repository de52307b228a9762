#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "codegen/accumulator.hpp"

namespace claret::detail {

/// The full reductions of one kernel. Each work-group leaves one partial result for each.
class totals {
 public:
  explicit totals(const kernel_parts& kernel) : kernel_(kernel) {}

  /// Takes in the elements at `at` of the input of `partials`.
  void add(scope& hook, const node& partials, const position& at);

  /// The `settle` and `END` macros, for a launch of this many work-groups.
  std::string finish(std::int64_t groups);

 private:
  kernel_parts kernel_;
  std::map<const node*, accumulator> sums_;
};

}  // namespace claret::detail
