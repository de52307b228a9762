#pragma once

#include <memory>
#include <optional>

#include "claret/sparse.hpp"

namespace claret::detail {

/// Sparse LU with partial pivoting, in double precision on the host.
class host_lu {
 public:
  /// An `input_error` if the factors may be too large, which it finds out before it makes them.
  explicit host_lu(const sparse_matrix& a);

  /// The answer in the type of the vector `b`, or nothing if a pivot was zero.
  std::optional<array> solve(const array& b) const;

 private:
  struct factors;
  std::shared_ptr<const factors> factors_;
};

}  // namespace claret::detail
