#include <fmt/core.h>

#include <filesystem>
#include <limits>
#include <memory>
#include <nlohmann/json.hpp>

#include "claret/array_file.hpp"
#include "claret/creation.hpp"
#include "claret/matrix_market.hpp"
#include "claret/solve.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/solve_dense.hpp"
#include "cli/terminal.hpp"

namespace claret::cli {
namespace {

constexpr std::int64_t not_given = std::numeric_limits<std::int64_t>::min();

struct solve_arguments {
  std::string matrix;
  std::string right_side;
  std::string output;
  std::string start;
  std::string history;
  std::string method = "auto";
  std::string preconditioner = "auto";
  std::int64_t poisson = not_given;
  std::int64_t max_iterations = not_given;
  std::int64_t restart = solve_options{}.restart;
  double rtol = not_given;
  double atol = 0;
  bool mixed_precision = false;
};

sparse_matrix matrix_of(const solve_arguments& given, const device& target) {
  if (given.matrix.empty() == (given.poisson == not_given))
    throw input_error("solve: give either a matrix file or --poisson N");
  if (given.matrix.empty())
    return poisson({given.poisson, given.poisson, given.poisson}, {}, target);
  if (is_npy(given.matrix)) return sparse_matrix::from_dense(read_array(given.matrix, target));
  return read_sparse(given.matrix, {}, target);
}

// Matrix Market files hold vectors as single columns.
array read_vectors(const std::string& path, const device& target) {
  const array values = read_array(path, target);
  const bool is_column = !is_npy(path) && values.ndim() == 2 && values.shape()[1] == 1;
  return is_column ? array(values(slice{}, 0)) : values;
}

solve_result solve_with_progress(const sparse_matrix& a, const array& b, solve_options options) {
  progress_line progress;
  if (has_terminal()) {
    options.history = true;
    options.callback = [&](const solve_progress& now) {
      progress.show(fmt::format("iteration {}, residual {:.2e}", now.iterations, now.residual));
      return true;
    };
  }
  return solve(a, b, options);
}

void write_history(const std::string& path, const std::vector<double>& history,
                   const device& target) {
  write_array(path, target.info().f64
                        ? from_host(history, target)
                        : from_host(std::vector<float>(history.begin(), history.end()), target));
}

solve_options options_of(const solve_arguments& given) {
  solve_options options{.method = method_named(given.method),
                        .preconditioner = preconditioner_named(given.preconditioner),
                        .atol = given.atol,
                        .restart = given.restart,
                        .mixed_precision = given.mixed_precision,
                        .history = !given.history.empty(),
                        .throw_on_failure = false};
  if (given.rtol != static_cast<double>(not_given)) options.rtol = given.rtol;
  if (given.max_iterations != not_given) options.max_iterations = given.max_iterations;
  return options;
}

nlohmann::json attempts_of(const solve_result& result) {
  nlohmann::json all = nlohmann::json::array();
  for (const solve_attempt& attempt : result.attempts) {
    all.push_back({{"method", name_of(attempt.method)},
                   {"preconditioner", attempt.preconditioner},
                   {"status", name_of(attempt.status)},
                   {"iterations", attempt.iterations},
                   {"residual", attempt.residual},
                   {"note", attempt.note}});
  }
  return all;
}

void print_attempt(const solve_attempt& attempt) {
  if (attempt.method == solve_method::direct) {
    fmt::print("direct: {}", name_of(attempt.status));
  } else {
    fmt::print("{} with preconditioner {}: {} after {} iterations", name_of(attempt.method),
               attempt.preconditioner, name_of(attempt.status), attempt.iterations);
  }
  fmt::print(", relative residual {:.3g}{}\n", attempt.residual,
             attempt.note.empty() ? "" : fmt::format(" ({})", attempt.note));
}

void report(const sparse_matrix& a, const solve_result& result, bool as_json) {
  if (as_json) {
    return print_json({{"device", a.device().name()},
                       {"rows", a.rows()},
                       {"columns", a.columns()},
                       {"entries", a.nnz()},
                       {"dtype", name_of(result.x.dtype())},
                       {"method", name_of(result.method)},
                       {"preconditioner", result.preconditioner},
                       {"status", name_of(result.status)},
                       {"iterations", result.iterations},
                       {"residual", result.residual},
                       {"cause", result.cause},
                       {"attempts", attempts_of(result)},
                       {"setup_seconds", result.setup_seconds},
                       {"solve_seconds", result.solve_seconds}});
  }
  fmt::print("{} x {} with {} entries, {} on {}\n", a.rows(), a.columns(), a.nnz(),
             name_of(result.x.dtype()), a.device().name());
  for (const solve_attempt& attempt : result.attempts) print_attempt(attempt);
  fmt::print("set-up {:.3f} s, solve {:.3f} s\n", result.setup_seconds, result.solve_seconds);
}

exit_status run_solve(const solve_arguments& given, const common_options& common) {
  solve_options options = options_of(given);
  require_folder_of(given.output);
  require_folder_of(given.history);
  const device target = common.open();
  const sparse_matrix a = matrix_of(given, target);
  const array b = given.right_side.empty() ? ones({a.rows()}, a.dtype(), target)
                                           : read_vectors(given.right_side, target);
  if (!given.start.empty()) options.x0 = read_vectors(given.start, target);

  const solve_result result = suits_dense_solve(a, options) ? solve_dense(a.to_dense(), b, options)
                                                            : solve_with_progress(a, b, options);
  const bool converged = result.status == solve_status::converged;
  if (converged && !given.output.empty()) write_array(given.output, result.x);
  if (!given.history.empty()) write_history(given.history, result.history, target);
  if (has_terminal()) fmt::print(stderr, "{}", log_plot(result.history));
  report(a, result, common.json);
  if (!converged) throw not_converged(result);
  return exit_status::success;
}

command solve_command() {
  const auto given = std::make_shared<solve_arguments>();
  return {
      "solve",
      "Solve a sparse system A x = b",
      {{"A", "The matrix: a .mtx, .mtx.gz or .npy file", &given->matrix},
       {"B", "One right-hand side, or one in each column; all ones by default", &given->right_side},
       {"-o,--output", "Where to write x, if the solve succeeds", &given->output},
       {"--poisson", "In place of A: the 3-D Poisson problem on an N^3 grid", &given->poisson},
       {"--method", "auto, cg, minres, bicgstab, gmres, fgmres, lsqr or direct", &given->method},
       {"--preconditioner",
        "auto, none, jacobi, row_scaling, chebyshev, fsai, ilu0, ic0, parilu, paric, ilut, amg "
        "or block_jacobi",
        &given->preconditioner},
       {"--rtol", "The residual to reach, relative to b; 1e-8, or 1e-5 without f64", &given->rtol},
       {"--atol", "An absolute residual that is also good enough", &given->atol},
       {"--max-iterations", "For each right-hand side", &given->max_iterations},
       {"--x0", "A file with the start vector", &given->start},
       {"--history", "Where to write the residual of each iteration", &given->history},
       {"--restart", "The length of a cycle of GMRES", &given->restart},
       {"--mixed-precision", "Iterate in f32 and refine in f64", &given->mixed_precision}},
      [given](const common_options& common) { return run_solve(*given, common); }};
}

const registration registered(solve_command);

}  // namespace
}  // namespace claret::cli
