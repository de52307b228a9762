#include "cli/solve_dense.hpp"

#include <fmt/core.h>

#include <optional>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/linalg.hpp"
#include "claret/matmul.hpp"
#include "claret/reduce.hpp"
#include "cli/stopwatch.hpp"

namespace claret::cli {
namespace {

constexpr int most_refinements = 2;

void check_system(const array& a, const array& b) {
  if (b.ndim() < 1 || b.ndim() > 2 || b.shape()[0] != a.shape()[0]) {
    throw input_error(fmt::format("solve: the matrix has the shape {}, but the right-hand side {}",
                                  to_string(a.shape()), to_string(b.shape())));
  }
  for (const auto& [name, values] : {std::pair{"matrix", a}, {"right-hand side", b}}) {
    if (!all(isfinite(values)).item<bool>())
      throw input_error(fmt::format("solve: the {} holds NaN or infinity", name));
  }
}

solve_result solve_by_factors(const array& a, const array& b, const solve_options& options) {
  const double rtol = options.rtol.value_or(real_type(a.dtype()) == dtype::f64 ? 1e-8 : 1e-5);
  if (!(rtol >= 0 && options.atol >= 0))
    throw input_error("solve: the tolerances must be zero or more");

  solve_result result{.method = solve_method::direct, .preconditioner = "none"};

  stopwatch watch;
  std::optional<lu_factor> factors;
  try {
    if (a.shape()[0] == a.shape()[1]) factors.emplace(a);
  } catch (const linalg_error& flaw) {
    result.x = zeros(b.shape(), a.dtype(), a.device());
    result.status = solve_status::singular;
    result.residual = 1;
    result.cause =
        fmt::format("the matrix is singular to working precision at pivot {}", flaw.pivot());
    return result;
  }
  result.setup_seconds = watch.lap();
  const array given = norm(b, frobenius, 0);
  const auto is_met = [&] {
    const array left = norm(b - matmul(a, result.x), frobenius, 0);
    result.residual = max(where(left == 0, 0, left / given)).item<double>();
    return all(left <= maximum(rtol * given, options.atol)).item<bool>();
  };
  result.x = factors ? factors->solve(b) : lstsq(a, b);
  // A least-squares solution is the answer whatever its residual.
  for (int round = 0; b.size() > 0 && !is_met() && factors; ++round) {
    if (round == most_refinements) {
      result.status = solve_status::stagnated;
      result.cause = "rounding allows no smaller residual";
      break;
    }
    result.x += factors->solve(b - matmul(a, result.x));
  }
  result.solve_seconds = watch.lap();
  return result;
}

}  // namespace

bool suits_dense_solve(const sparse_matrix& a, const solve_options& options) {
  const auto* const kind = std::get_if<preconditioner>(&options.preconditioner);
  return a.nnz() > 0 && 2 * a.nnz() >= a.shape().product() &&
         (options.method == solve_method::automatic || options.method == solve_method::direct) &&
         kind != nullptr && *kind == preconditioner::automatic && !options.x0.has_value() &&
         !options.max_iterations && !options.mixed_precision;
}

solve_result solve_dense(const array& a, const array& b, const solve_options& options) {
  check_system(a, b);
  // The factors must be as precise as the answer.
  const dtype least = is_inexact(b.dtype()) ? real_type(b.dtype()) : a.dtype();
  solve_result result = solve_by_factors(astype(a, promote_types(a.dtype(), least)), b, options);
  result.attempts = {{.method = result.method,
                      .preconditioner = result.preconditioner,
                      .status = result.status,
                      .residual = result.residual,
                      .note = "dense"}};
  return result;
}

}  // namespace claret::cli
