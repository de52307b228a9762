#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "claret/error.hpp"
#include "claret/preconditioner.hpp"
#include "claret/solve_method.hpp"

namespace claret {

namespace detail {
class solver_stages;
}

struct solve_options {
  solve_method method = solve_method::automatic;

  /// One by name, or an operator that approximates the inverse.
  std::variant<claret::preconditioner, linear_operator> preconditioner = preconditioner::automatic;
  preconditioner_options preconditioning{};

  /// Success is `norm(b - A x) <= max(rtol * norm(b), atol)`. The default `rtol` is 1e-8, or 1e-5
  /// in single precision.
  std::optional<double> rtol{};
  double atol = 0;

  /// For each right-hand side. By default ten for each unknown, within 1,000 and 100,000.
  std::optional<std::int64_t> max_iterations{};

  array x0{};                    ///< Where to start, if not at zero.
  std::int64_t restart = 30;     ///< The length of a cycle of GMRES.
  bool mixed_precision = false;  ///< Iterate in single precision, and refine in double.
  bool history = false;          ///< Whether to fill `solve_result::history`.
  solve_callback callback{};     ///< Called every few dozen iterations.
  bool throw_on_failure = true;
};

/// One method with one preconditioner, of the several that `automatic` may try.
struct solve_attempt {
  solve_method method = solve_method::automatic;
  std::string preconditioner{};
  solve_status status = solve_status::converged;
  std::int64_t iterations = 0;
  double residual = 1;
  std::string note{};  ///< Why it was given up or could not be set up, if the status does not say.
};

/// With several right-hand sides, the status and the residual are the worst of any, and the
/// iterations, the history and the attempts are those of one after the other.
struct solve_result {
  array x;  ///< After a failure, the best that was found.
  solve_status status = solve_status::converged;
  std::int64_t iterations = 0;
  double residual = 0;            ///< `norm(b - A x) / norm(b)`, computed from `x`.
  std::vector<double> history{};  ///< The method's estimate of that after each iteration.
  solve_method method = solve_method::automatic;  ///< That of the last attempt.
  std::string preconditioner{};                   ///< Likewise: its name, or "custom".
  std::vector<solve_attempt> attempts{};
  std::string cause{};  ///< Of a failure, where more is known than the status.
  double setup_seconds = 0;
  double solve_seconds = 0;
};

/// A solve that did not meet its tolerance.
class not_converged : public error {
 public:
  explicit not_converged(solve_result result);
  const solve_result& result() const { return *result_; }

 private:
  std::shared_ptr<const solve_result> result_;
};

/// Keeps its preconditioners, and what has worked, for any number of solves.
class solver {
 public:
  explicit solver(const linear_operator& a, solve_options options = {});

  /// `b` is a vector, or a matrix with one right-hand side in each column.
  solve_result solve(const expr& b) const;
  solve_result solve(const expr& b, const array& x0) const;

 private:
  std::shared_ptr<const detail::solver_stages> stages_;
};

/// Solves `A x = b` by Krylov methods, and if the options leave everything open, in the last resort
/// by LU on the host. Throws `not_converged` unless the options opt out.
solve_result solve(const linear_operator& a, const expr& b, const solve_options& options = {});

}  // namespace claret
