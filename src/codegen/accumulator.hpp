#pragma once

#include <map>

#include "codegen/prologue.hpp"
#include "codegen/reducer.hpp"

namespace claret::detail {

/// One work-item's share of a reduction, kept in the kernel's `state` so that hooks of any width
/// can add to it.
class accumulator {
 public:
  /// With `narrow`, lanes are combined at once. That suits a GPU, which is short of registers; a
  /// CPU is slow to combine the lanes of one.
  accumulator(prologue& once, const reducer& reduce, bool narrow)
      : once_(once), reduce_(reduce), narrow_(narrow) {}

  /// Takes in `term` if `condition` holds. The term is computed in any case.
  void add(statements& code, value term, std::string_view condition = "");

  void settle(statements& code) const;
  void reset(statements& code) const;

  /// The result over a team of `size` neighbouring work-items. The whole work-group must get here.
  value over_team(statements& code, std::string_view size) const;

 private:
  struct variables {
    value run;
    value total;
  };

  prologue& once_;
  reducer reduce_;
  bool narrow_;
  std::map<int, variables> by_width_;
};

}  // namespace claret::detail
