#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "solve/direct.hpp"
#include "solve/refine.hpp"
#include "solve/strategy.hpp"

namespace claret::detail {

/// The approaches that a solver may take, each of which is set up when it is first wanted.
class solver_stages {
 public:
  /// One of these, or else the reason why the approach does not suit the matrix.
  struct prepared {
    std::optional<linear_operator> M{};
    std::optional<host_lu> lu{};
    std::string refusal{};
  };

  /// Checks the choices, and sets up the first approach.
  solver_stages(const linear_operator& a, solve_options options);

  const linear_operator& A() const { return a_; }
  const solve_options& options() const { return options_; }
  const std::vector<approach>& approaches() const { return approaches_; }
  std::string preconditioner_name(const approach& chosen) const;

  /// What the user chose by name is not refused quietly: that is an exception.
  const prepared& prepare(const approach& chosen) const;
  prepared_system system_for(const approach& chosen) const;

  /// Of all the set-up so far.
  double seconds() const { return seconds_; }

  /// The place of the approach that last succeeded, which later solves try first.
  mutable std::atomic<std::size_t> favourite = 0;

 private:
  prepared set_up(const approach& chosen) const;
  void join_blocks(const approach& chosen, prepared& made) const;

  linear_operator a_;
  linear_operator inner_;
  solve_options options_;
  std::vector<approach> approaches_;

  mutable std::mutex mutex_;
  mutable std::map<std::pair<preconditioner, solve_method>, prepared> prepared_;
  mutable std::atomic<double> seconds_ = 0;
};

/// Solves for one vector as `refine` does, by one approach after the other until one succeeds.
solve_result solve_in_stages(const solver_stages& stages, const array& b, const array& x0);

}  // namespace claret::detail
