#include <fmt/core.h>

#include <algorithm>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "claret/solve.hpp"
#include "graph/elementwise.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"
#include "runtime/stopwatch.hpp"
#include "solve/across.hpp"
#include "solve/stages.hpp"

namespace claret {
namespace {

using detail::fail;

void check_options(const solve_options& options) {
  const bool are_tolerances_valid = options.rtol.value_or(0) >= 0 && options.atol >= 0;
  if (!are_tolerances_valid) fail("solve: the tolerances must be zero or more");
  if (options.max_iterations.value_or(0) < 0) fail("solve: max_iterations cannot be negative");
  if (options.restart < 1 || options.restart > 1000)
    fail("solve: restart is {}, but must be from 1 to 1000", options.restart);
}

// The type of the answer. A function tells its own only by what it returns.
dtype working_type(const linear_operator& a, const expr& b) {
  dtype type = detail::arithmetic_type(b.dtype());
  if (const sparse_matrix* const matrix = detail::local_matrix(a))
    return is_inexact(type) ? promote_types(type, matrix->dtype()) : matrix->dtype();
  if (!is_inexact(type)) type = detail::default_float(b.device().state());
  return promote_types(type, a(zeros({a.shape()[1]}, type, b.device())).dtype());
}

void check_vectors(const linear_operator& a, const expr& b, const array& x0, dtype type) {
  if (b.ndim() < 1 || b.ndim() > 2 || b.shape()[0] != a.shape()[0]) {
    fail("solve: the matrix has the shape {}, but the right-hand side {}", to_string(a.shape()),
         to_string(b.shape()));
  }
  if (!x0.has_value()) return;
  dims shape = b.shape();
  shape[0] = a.shape()[1];
  if (x0.shape() != shape) {
    fail("solve: the start vector has the shape {}, but the solution {}", to_string(x0.shape()),
         to_string(shape));
  }
  if (is_complex(x0.dtype()) && !is_complex(type))
    fail("solve: the start vector is complex, but the system is real");
}

solve_result solve_columns(const detail::solver_stages& stages, const array& b, const array& x0) {
  const std::int64_t unknowns = stages.A().shape()[1];
  const detail::approach& first = stages.approaches().front();
  solve_result all{
      .x = {}, .method = first.method, .preconditioner = stages.preconditioner_name(first)};
  std::vector<expr> columns{zeros({unknowns, 0}, b.dtype(), b.device())};
  for (std::int64_t column = 0; column < b.shape()[1]; ++column) {
    const solve_result one = solve_in_stages(stages, copy(b(slice{}, column)),
                                             x0.has_value() ? array(x0(slice{}, column)) : x0);
    columns.push_back(reshape(one.x, {unknowns, 1}));
    if (one.status >= all.status) {
      all.status = one.status;
      all.cause = one.cause;
      all.method = one.method;
      all.preconditioner = one.preconditioner;
    }
    all.residual = std::max(all.residual, one.residual);
    all.iterations += one.iterations;
    all.history.append_range(one.history);
    all.attempts.append_range(one.attempts);
    if (one.status != solve_status::cancelled || column + 1 == b.shape()[1]) continue;
    columns.push_back(zeros({unknowns, b.shape()[1] - column - 1}, b.dtype(), b.device()));
    all.residual = std::max(all.residual, 1.0);
    break;
  }
  all.x = concatenate(std::move(columns), 1);
  return all;
}

std::string describe_failure(const solve_result& result) {
  if (result.status == solve_status::singular) return "solve: " + result.cause;
  if (result.method == solve_method::direct)
    return fmt::format("solve: direct leaves a relative residual of {:.3g}: {}", result.residual,
                       result.cause);
  std::string_view event = "was cancelled";
  if (result.status == solve_status::max_iterations) event = "reached its limit";
  if (result.status == solve_status::breakdown) event = "broke down";
  if (result.status == solve_status::stagnated) event = "stopped making progress";
  return fmt::format("solve: {} {} after {} iterations, at a relative residual of {:.3g}{}{}",
                     name_of(result.method), event, result.iterations, result.residual,
                     result.cause.empty() ? "" : ": ", result.cause);
}

}  // namespace

not_converged::not_converged(solve_result result)
    : error(describe_failure(result)), result_(std::make_shared<solve_result>(std::move(result))) {}

solver::solver(const linear_operator& a, solve_options options) {
  check_options(options);
  stages_ = std::make_shared<detail::solver_stages>(a, std::move(options));
}

solve_result solver::solve(const expr& b) const { return solve(b, stages_->options().x0); }

solve_result solver::solve(const expr& b, const array& x0) const {
  const detail::stopwatch time;
  const double earlier_setup = stages_->seconds();
  const dtype type = working_type(stages_->A(), b);
  check_vectors(stages_->A(), b, x0, type);
  const array start = x0.has_value() ? array(astype(x0, type)) : x0;
  solve_result result =
      (b.ndim() == 1 ? detail::solve_in_stages : solve_columns)(*stages_, astype(b, type), start);
  result.setup_seconds = stages_->seconds();
  result.solve_seconds = std::max(time.seconds() - (result.setup_seconds - earlier_setup), 0.0);
  if (result.status != solve_status::converged && stages_->options().throw_on_failure)
    throw not_converged(std::move(result));
  return result;
}

solve_result solve(const linear_operator& a, const expr& b, const solve_options& options) {
  return solver(a, options).solve(b);
}

}  // namespace claret
