#pragma once

#include "claret/sparse.hpp"

namespace claret::detail {

/// At least one entry, as whole buffers. Rows and columns are i32.
struct triplets {
  dims shape;
  array rows;
  array columns;
  array values;
  bool columns_ascend;  ///< Strictly, among the triplets of each row.
};

/// Repeated places are summed in the order given. One outside the shape is an `input_error`.
sparse_matrix compressed(const triplets& given);

}  // namespace claret::detail
