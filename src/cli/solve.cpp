#include "cli/solve.hpp"

#include <fmt/core.h>

#include <memory>

#include "claret/array_file.hpp"
#include "claret/creation.hpp"
#include "claret/matrix_market.hpp"
#include "cli/files.hpp"
#include "cli/solve_dense.hpp"
#include "cli/terminal.hpp"

namespace claret::cli {
namespace {

sparse_matrix matrix_of(const solve_arguments& given, const device& target) {
  if (given.matrix.empty())
    return poisson({given.poisson, given.poisson, given.poisson}, {}, target);
  if (is_npy(given.matrix))
    return sparse_matrix::from_dense(as_matrix(read_array(given.matrix, target), given.matrix));
  return read_sparse(given.matrix, {}, target);
}

void write_history(const std::string& path, const std::vector<double>& history,
                   const device& target) {
  write_array(path, target.info().f64
                        ? from_host(history, target)
                        : from_host(std::vector<float>(history.begin(), history.end()), target));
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

void print_as_json(const solve_report& report) {
  const solve_result& result = report.result;
  nlohmann::ordered_json fields{{"device", result.x.device().name()},
                                {"rows", report.shape[0]},
                                {"columns", report.shape[1]},
                                {"entries", report.entries},
                                {"dtype", name_of(result.x.dtype())},
                                {"method", name_of(result.method)},
                                {"preconditioner", result.preconditioner},
                                {"status", name_of(result.status)},
                                {"iterations", result.iterations},
                                {"residual", result.residual},
                                {"cause", result.cause},
                                {"attempts", attempts_of(result)},
                                {"setup_seconds", result.setup_seconds},
                                {"solve_seconds", result.solve_seconds}};
  fields.update(report.more_fields);
  print_json(fields);
}

void print_as_text(const solve_report& report) {
  const solve_result& result = report.result;
  fmt::print("{} x {} with {} entries, {} on {}\n", report.shape[0], report.shape[1],
             report.entries, name_of(result.x.dtype()), result.x.device().name());
  for (const solve_attempt& attempt : result.attempts) print_attempt(attempt);
  fmt::print("{}set-up {:.3f} s, solve {:.3f} s\n", report.more_lines, result.setup_seconds,
             result.solve_seconds);
}

exit_status run_solve(const solve_arguments& given, const common_options& common) {
#ifdef CLARET_WITH_MPI
  if (is_started_by_mpi()) return solve_with_mpi(given, common);
#endif
  solve_options options = options_of(given);
  require_writable({given.output, given.history});
  const device target = common.open();
  const auto read_vectors = [&](const std::string& path) {
    return as_vectors(read_array(path, target), path);
  };
  const sparse_matrix a = matrix_of(given, target);
  const array b = given.right_side.empty() ? array(ones({a.rows()}, a.dtype(), target))
                                           : read_vectors(given.right_side);
  if (!given.start.empty()) options.x0 = read_vectors(given.start);
  check_output_format(given, a.dtype(), b);

  const solve_result result = suits_dense_solve(a, options)
                                  ? solve_dense(a.to_dense(), b, options)
                                  : with_progress(options, [&](const solve_options& chosen) {
                                      return solve(a, b, chosen);
                                    });
  const bool converged = result.status == solve_status::converged;
  if (converged && !given.output.empty()) write_array(given.output, result.x);
  conclude(given, common, {a.shape(), a.nnz(), result});
  if (!converged) throw not_converged(result);
  return exit_status::success;
}

command solve_command() {
  const auto given = std::make_shared<solve_arguments>();
  return {
      "solve",
      "Solve a linear system A x = b",
      {{"A", "The matrix: a .mtx, .mtx.gz or .npy file", &given->matrix},
       {"B,--rhs", "One right-hand side, or one in each column; all ones by default",
        &given->right_side},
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
       {"--coarse-size", "Under mpirun: the unknowns of the coarse correction, or 0",
        &given->coarse_size},
       {"--mixed-precision", "Iterate in f32 and refine in f64", &given->mixed_precision}},
      [given](const common_options& common) { return run_solve(*given, common); }};
}

const registration registered_solve(solve_command);

}  // namespace

solve_options options_of(const solve_arguments& given) {
  if (given.matrix.empty() == (given.poisson == not_given))
    throw input_error("solve: give either a matrix file or --poisson N");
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

void check_output_format(const solve_arguments& given, dtype matrix_type, const array& b) {
  if (b.ndim() != 1) refuse_plain_text(given.output, "a matrix of solutions");
  if (is_complex(matrix_type) || is_complex(b.dtype()))
    refuse_plain_text(given.output, "a complex solution");
}

solve_result with_progress(solve_options options,
                           const std::function<solve_result(const solve_options&)>& solve) {
  progress_line progress;
  if (has_terminal()) {
    options.history = true;
    options.callback = [&](const solve_progress& now) {
      progress.show(fmt::format("iteration {}, residual {:.2e}", now.iterations, now.residual));
      return true;
    };
  }
  return solve(options);
}

void conclude(const solve_arguments& given, const common_options& common,
              const solve_report& report) {
  const solve_result& result = report.result;
  if (!given.history.empty()) write_history(given.history, result.history, result.x.device());
  if (has_terminal()) fmt::print(stderr, "{}", log_plot(result.history));
  (common.json ? print_as_json : print_as_text)(report);
}

}  // namespace claret::cli
