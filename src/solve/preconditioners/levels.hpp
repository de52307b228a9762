#pragma once

#include <cstdint>
#include <vector>

#include "claret/kernel.hpp"
#include "claret/sparse.hpp"

namespace claret::detail {

enum class triangle : std::uint8_t { lower, upper };

/// The rows of a triangle in levels, each of which needs only the levels before it (Anderson and
/// Saad, 1989). A wide level is one launch, and so is a run of narrow ones.
class level_schedule {
 public:
  /// For one triangle of `a`. The levels are found on the host.
  level_schedule(const sparse_matrix& a, triangle part);

  /// `(I + strict)^-1 b`, where `strict` has just that triangle.
  array solve(const sparse_matrix& strict, const expr& b) const;

  /// Launches a kernel that uses `FOR_SCHEDULED_ROWS`, with these arguments after `SCHEDULE`.
  template <class... Arguments>
  void launch(const kernel& pass, const Arguments&... arguments) const {
    for (const stretch& part : stretches_)
      pass(part.range, order_, starts_, part.first_level, part.end_level, arguments...);
  }

 private:
  struct stretch {
    int first_level;
    int end_level;
    ndrange range;
  };

  array order_;
  array starts_;
  std::vector<stretch> stretches_;
};

/// A kernel of `elimination.cl`, for a matrix of the type `T` and vectors of the type `V`.
kernel elimination_kernel(const sparse_matrix& a, dtype vectors, std::string_view name);

}  // namespace claret::detail
