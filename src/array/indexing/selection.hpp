#pragma once

#include <cstdint>
#include <vector>

#include "claret/array.hpp"
#include "graph/layout.hpp"

namespace claret::detail {

/// What a list of subscripts picks out of an array, by NumPy's rules.
struct selection {
  struct index_array {
    expr given;           ///< Integers or a mask.
    std::int64_t extent;  ///< The product of the axes that it picks from.
  };

  selection(const layout& whole, const std::vector<subscript>& subscripts);

  /// The shape of the view, with `middle` in place of the indexed axes.
  dims shape_around(const dims& middle) const;

  /// The index arrays as one index into the flattened indexed axes. With `mark_bad`, it is one past
  /// their end where an index is out of range. For a mask, this waits.
  expr rows(const device& target, bool mark_bad) const;

  /// After the integers and slices. The axes that index arrays pick from are whole, and adjacent.
  layout view;
  int first_indexed = 0;
  int end_indexed = 0;
  std::vector<index_array> indices;
};

}  // namespace claret::detail
