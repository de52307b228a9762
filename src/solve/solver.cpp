#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "claret/solve.hpp"
#include "graph/elementwise.hpp"
#include "graph/number.hpp"
#include "runtime/fail.hpp"
#include "solve/refine.hpp"
#include "sparse/matrix_state.hpp"

namespace claret {
namespace {

using detail::fail;

class stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void check_options(const solve_options& options) {
  if (!(options.rtol.value_or(0) >= 0 && options.atol >= 0))
    fail("solve: the tolerances must be zero or more");
  if (options.max_iterations.value_or(0) < 0) fail("solve: max_iterations cannot be negative");
  if (options.restart < 1 || options.restart > 1000)
    fail("solve: restart is {}, but must be from 1 to 1000", options.restart);
}

solve_method choose_method(const linear_operator& a, solve_method wanted) {
  const bool is_square = a.shape()[0] == a.shape()[1];
  if (wanted == solve_method::automatic) {
    if (!is_square) return solve_method::lsqr;
    return a.matrix() && a.matrix()->is_hermitian() ? solve_method::cg : solve_method::bicgstab;
  }
  if (!is_square && wanted != solve_method::lsqr) {
    fail("solve: {} needs a square matrix, not the shape {}; lsqr takes any", name_of(wanted),
         to_string(a.shape()));
  }
  return wanted;
}

// Sets the system's `M`, and returns its name.
std::string precondition(detail::prepared_system& system, const solve_options& options) {
  const auto* const named = std::get_if<preconditioner>(&options.preconditioner);
  const std::optional<sparse_matrix>& matrix = system.inner.matrix();
  const bool takes_one = system.method != solve_method::lsqr;
  preconditioner kind = named != nullptr ? *named : preconditioner::automatic;
  if (named != nullptr && kind == preconditioner::automatic)
    kind = matrix && takes_one ? preconditioner::jacobi : preconditioner::none;
  if (kind == preconditioner::none) return "none";
  if (!takes_one) fail("solve: lsqr takes no preconditioner");

  if (named == nullptr) {
    system.M = std::get<linear_operator>(options.preconditioner);
    if (system.M.shape() != system.A.shape()) {
      fail("solve: the preconditioner has the shape {}, and the matrix {}",
           to_string(system.M.shape()), to_string(system.A.shape()));
    }
    return "custom";
  }
  if (!matrix) fail("solve: the preconditioner {} needs a sparse matrix", name_of(kind));
  system.M = make_preconditioner(kind, *matrix,
                                 {.positive_definite = system.method == solve_method::minres});
  matrix->device().wait();
  return std::string(name_of(kind));
}

detail::prepared_system prepare(const linear_operator& a, const solve_options& options) {
  check_options(options);
  detail::prepared_system system{a, choose_method(a, options.method), a,
                                 linear_operator::identity(a.shape()[1]), options.mixed_precision};
  if (options.mixed_precision && a.matrix())
    system.inner = astype(*a.matrix(), detail::single_precision(a.matrix()->dtype()));
  return system;
}

// The type of the answer. A function tells its own only by what it returns.
dtype working_type(const linear_operator& a, const expr& b) {
  dtype type = detail::arithmetic_type(b.dtype());
  if (!is_inexact(type))
    type = a.matrix() ? a.matrix()->dtype() : detail::default_float(b.device().state());
  return promote_types(
      type, a.matrix() ? a.matrix()->dtype() : a(zeros({a.shape()[1]}, type, b.device())).dtype());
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

solve_result solve_columns(const detail::prepared_system& system, const array& b, const array& x0,
                           const solve_options& options) {
  const std::int64_t unknowns = system.A.shape()[1];
  solve_result all;
  std::vector<expr> columns{zeros({unknowns, 0}, b.dtype(), b.device())};
  for (std::int64_t column = 0; column < b.shape()[1]; ++column) {
    const solve_result one = refine(system, copy(b(slice{}, column)),
                                    x0.has_value() ? array(x0(slice{}, column)) : x0, options);
    columns.push_back(reshape(one.x, {unknowns, 1}));
    all.status = std::max(all.status, one.status);
    all.residual = std::max(all.residual, one.residual);
    all.iterations += one.iterations;
    all.history.insert(all.history.end(), one.history.begin(), one.history.end());
  }
  all.x = concatenate(std::move(columns), 1);
  return all;
}

std::string describe_failure(const solve_result& result) {
  std::string_view cause = "was cancelled";
  if (result.status == solve_status::max_iterations) cause = "reached its limit";
  if (result.status == solve_status::breakdown) cause = "broke down";
  if (result.status == solve_status::stagnated) cause = "stopped making progress";
  return fmt::format("solve: {} {} after {} iterations, at a relative residual of {:.3g}",
                     name_of(result.method), cause, result.iterations, result.residual);
}

}  // namespace

not_converged::not_converged(solve_result result)
    : error(describe_failure(result)), result_(std::make_shared<solve_result>(std::move(result))) {}

struct solver::setup {
  solve_options options;
  detail::prepared_system system;
  std::string preconditioner;
  double seconds;
};

solver::solver(const linear_operator& a, solve_options options) {
  const stopwatch time;
  detail::prepared_system system = prepare(a, options);
  std::string name = precondition(system, options);
  setup_ = std::make_shared<setup>(
      setup{std::move(options), std::move(system), std::move(name), time.seconds()});
}

solve_result solver::solve(const expr& b) const { return solve(b, setup_->options.x0); }

solve_result solver::solve(const expr& b, const array& x0) const {
  const stopwatch time;
  const auto& [options, system, preconditioner_name, setup_seconds] = *setup_;
  const dtype type = working_type(system.A, b);
  check_vectors(system.A, b, x0, type);
  const array start = x0.has_value() ? array(astype(x0, type)) : x0;
  solve_result result =
      (b.ndim() == 1 ? detail::refine : solve_columns)(system, astype(b, type), start, options);
  result.method = system.method;
  result.preconditioner = preconditioner_name;
  result.setup_seconds = setup_seconds;
  result.solve_seconds = time.seconds();
  if (result.status != solve_status::converged && options.throw_on_failure)
    throw not_converged(std::move(result));
  return result;
}

solve_result solve(const linear_operator& a, const expr& b, const solve_options& options) {
  return solver(a, options).solve(b);
}

}  // namespace claret
