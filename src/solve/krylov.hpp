#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/iterate.hpp"
#include "claret/linear_operator.hpp"
#include "claret/reduce.hpp"
#include "claret/solve_method.hpp"

namespace claret::detail {

/// The real part of `vdot`, for products that are real but for rounding.
inline expr real_vdot(const expr& u, const expr& v) { return sum(real(conj(u) * v)); }

/// One run of a method on `A x = b` from zero. `b` has the norm 1, so that squares of it can
/// neither overflow nor vanish; `refine` scales, restarts, and judges the answer.
struct krylov_problem {
  const linear_operator& A;
  const linear_operator& M;
  expr b;
  array target;  ///< The residual at which to stop; 1 or more where there is nothing to do.
  std::int64_t max_steps;
  std::int64_t restart;
  double normal_target;  ///< For least squares: `norm(A^H r) / (norm(A) norm(r))` at which to stop.
  int breakdowns;        ///< Of the runs before this one.

  /// If set, it gets the residuals of all steps, a few dozen at a time, and says whether to go on.
  std::function<bool(std::span<const double>)> watch{};

  expr dot(const expr& u, const expr& v) const { return A.sum_across(vdot(u, v)); }
  expr real_dot(const expr& u, const expr& v) const { return A.sum_across(real_vdot(u, v)); }

  /// Two local sums over all processes, in one exchange. The second is real.
  std::pair<expr, expr> together(const expr& first, const expr& second) const;

  expr number(double value) const { return full({}, value, real_type(b.dtype()), b.device()); }
};

struct krylov_result {
  array x;
  array residual;  ///< The method's estimate. It has broken down if it stops above the target.
  std::int64_t steps;
  bool stopped;           ///< Whether it ended before the last step that it was allowed.
  array operator_norm{};  ///< From least squares: a lower bound of `norm(A, 2)`.
};

using krylov_method = krylov_result (*)(const krylov_problem&);

krylov_result cg(const krylov_problem& problem);
krylov_result minres(const krylov_problem& problem);
krylov_result bicgstab(const krylov_problem& problem);
krylov_result gmres(const krylov_problem& problem);
krylov_result fgmres(const krylov_problem& problem);
krylov_result lsqr(const krylov_problem& problem);

/// The function of a method other than `automatic`.
krylov_method implementation_of(solve_method method);

inline double epsilon_of(dtype type) { return real_type(type) == dtype::f64 ? 0x1p-52 : 0x1p-23; }

/// `a / b`, or zero where `b` is: a method that breaks down must not spoil its iterate.
inline expr ratio(const expr& a, const expr& b) { return where(b == 0, 0, a / b); }

/// Whether a residual has reached the target, has diverged, or is NaN.
inline expr is_final(const krylov_problem& problem, const expr& residual) {
  return !(residual > problem.target && residual < 1 / epsilon_of(residual.dtype()));
}

/// A state from the expressions for its members, which share kernels.
template <class State, class... Members>
State first_state(const Members&... members) {
  return with_fields(State{}, eval(expr_list(members...)));
}

template <class State>
struct watched_state {
  State state;
  array residuals;
  array count;
};

/// `iterate` for a state with a `residual`. A watched problem runs in stretches, whose residuals
/// the host reads in between.
template <class State, class Step, class Stop>
iterated<State> run_steps(const krylov_problem& problem, State start, const Step& step,
                          const Stop& stop, std::int64_t max_steps) {
  if (!problem.watch) return iterate(std::move(start), step, stop, {.max_steps = max_steps});

  constexpr std::int64_t stretch = 64;
  const device home = problem.b.device();
  const auto watched_step = [&](const watched_state<State>& s) -> watched_state<State> {
    const State next = step(s.state);
    const expr is_now = arange(stretch, dtype::i32, home) == s.count;
    return {next, where(is_now, next.residual, s.residuals), s.count + 1};
  };
  const auto watched_stop = [&](const watched_state<State>& s) { return stop(s.state); };

  iterated<State> now{std::move(start)};
  for (bool goes_on = true; goes_on;) {
    auto [residuals, count] =
        eval(zeros({stretch}, now.residual.dtype(), home), zeros({}, dtype::i32, home));
    auto end = iterate(watched_state<State>{std::move(static_cast<State&>(now)),
                                            std::move(residuals), std::move(count)},
                       watched_step, watched_stop,
                       {.max_steps = std::min(stretch, max_steps - now.steps)});
    now = {std::move(end.state), now.steps + end.steps, end.stopped};
    const std::vector<double> seen = end.residuals.template to_host<double>();
    goes_on =
        problem.watch(std::span(seen).first(end.steps)) && !now.stopped && now.steps < max_steps;
  }
  return now;
}

/// Runs until the state's `residual` is final, and returns its `x`.
template <class State, class Step>
krylov_result run_method(const krylov_problem& problem, State start, const Step& step) {
  auto end = run_steps(
      problem, std::move(start), step,
      [&](const State& s) { return is_final(problem, s.residual); }, problem.max_steps);
  return {std::move(end.x), std::move(end.residual), end.steps, end.stopped};
}

}  // namespace claret::detail
