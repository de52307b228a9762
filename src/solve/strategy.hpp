#pragma once

#include <cstdint>
#include <vector>

#include "claret/preconditioner.hpp"
#include "claret/solve_method.hpp"

namespace claret::detail {

struct approach {
  solve_method method;
  preconditioner kind;

  bool operator==(const approach&) const = default;
};

/// What to try on a square matrix with rows, which may be spread over processes, in order. Only
/// what is `automatic` varies, and the direct method comes last if both are.
std::vector<approach> approaches_for(const linear_operator& a, solve_method method,
                                     preconditioner kind);

/// Foresees how long an iteration will take from the rate of its latter half.
class forecast {
 public:
  explicit forecast(double target) : target_(target) {}

  /// Takes the latest progress, and tells whether the end is near enough to go on.
  bool is_promising(const solve_progress& now);

  /// In all. It is infinite for an iteration that gains nothing.
  double iterations() const { return iterations_; }

 private:
  double target_;
  double iterations_ = 0;
  std::vector<solve_progress> best_;  // The least residual up to each report.
};

}  // namespace claret::detail
