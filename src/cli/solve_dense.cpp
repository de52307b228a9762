#include "cli/solve_dense.hpp"

#include <fmt/core.h>

#include <chrono>
#include <optional>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/linalg.hpp"
#include "claret/matmul.hpp"
#include "claret/reduce.hpp"

namespace claret::cli {
namespace {

using clock = std::chrono::steady_clock;

double seconds_since(clock::time_point start) {
  return std::chrono::duration<double>(clock::now() - start).count();
}

solve_result solve_by_factors(const array& a, const array& b, const solve_options& options) {
  if (b.ndim() > 2) throw input_error("solve: the right-hand side must be a vector or a matrix");
  const double rtol = options.rtol.value_or(real_type(a.dtype()) == dtype::f64 ? 1e-8 : 1e-5);
  if (!(rtol >= 0 && options.atol >= 0))
    throw input_error("solve: the tolerances must be zero or more");
  if (!all(isfinite(a)).item<bool>()) throw input_error("solve: the matrix holds NaN or infinity");
  solve_result result{.method = solve_method::direct, .preconditioner = "none"};

  const clock::time_point start = clock::now();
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
  result.setup_seconds = seconds_since(start);
  result.x = factors ? factors->solve(b) : lstsq(a, b);
  result.solve_seconds = seconds_since(start) - result.setup_seconds;
  if (b.size() == 0) return result;

  const array left = norm(b - matmul(a, result.x), frobenius, 0);
  const array given = norm(b, frobenius, 0);
  result.residual = max(where(left == 0, 0, left / given)).item<double>();
  // A least-squares solution is the answer whatever its residual.
  if (factors && !all(left <= maximum(rtol * given, options.atol)).item<bool>()) {
    result.status = solve_status::stagnated;
  }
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
  solve_result result = solve_by_factors(a, b, options);
  result.attempts = {{.method = result.method,
                      .preconditioner = result.preconditioner,
                      .status = result.status,
                      .residual = result.residual,
                      .note = "dense"}};
  return result;
}

}  // namespace claret::cli
