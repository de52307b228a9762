#include "cli/solve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "claret/array_file.hpp"
#include "claret/creation.hpp"
#include "claret/mpi.hpp"
#include "cli/files.hpp"

namespace claret::cli {
namespace {

mpi::matrix matrix_of(const mpi::communicator& ranks, const solve_arguments& given,
                      const device& target) {
  if (given.matrix.empty())
    return mpi::poisson(ranks, {given.poisson, given.poisson, given.poisson}, {}, target);
  if (!is_npy(given.matrix)) return mpi::read_sparse(ranks, given.matrix, {}, target);
  return mpi::matrix::from_rows(
      ranks, sparse_matrix::from_dense(mpi::read_array(ranks, given.matrix, target)));
}

void add_traffic(solve_report& report, int ranks, const mpi::traffic& sent) {
  report.more_fields = {{"ranks", ranks},
                        {"messages", sent.messages},
                        {"message_bytes", sent.bytes},
                        {"all_reduces", sent.all_reduces},
                        {"all_reduce_bytes", sent.reduced_bytes}};
  const auto each = [&](std::int64_t total) {
    return static_cast<double>(total) /
           static_cast<double>(std::max<std::int64_t>(report.result.iterations, 1));
  };
  report.more_lines = fmt::format(
      "ranks: {}; for each iteration {:.1f} messages with {:.0f} bytes in all, and {:.1f} "
      "all-reduces\n",
      ranks, each(sent.messages), each(sent.bytes), each(sent.all_reduces));
}

void solve_on(const mpi::communicator& ranks, const solve_arguments& given,
              const common_options& common) {
  solve_options options = options_of(given);
  if (ranks.rank() == 0) require_writable({given.output, given.history});
  const device target = mpi::open_device(ranks, common.device_selector);
  const auto read_vectors = [&](const std::string& path) {
    return as_vectors(mpi::read_array(ranks, path, target), path);
  };
  const mpi::matrix a = matrix_of(ranks, given, target);
  const array b = given.right_side.empty() ? array(ones({a.own_rows().size()}, a.dtype(), target))
                                           : read_vectors(given.right_side);
  if (!given.start.empty()) options.x0 = read_vectors(given.start);
  check_output_format(given, a.dtype(), b);

  solve_report report{.shape = a.shape(), .entries = a.nnz(), .result = {}};
  const auto solve = [&](const solve_options& chosen) {
    const mpi::solver solver(
        a, chosen, given.coarse_size == not_given ? mpi::default_coarse_size : given.coarse_size);
    const mpi::traffic before = ranks.traffic();
    report.result = solver.solve(b);
    add_traffic(report, ranks.size(), ranks.traffic() - before);
    return report.result;
  };
  const solve_result result = ranks.rank() == 0 ? with_progress(options, solve) : solve(options);
  const bool converged = result.status == solve_status::converged;
  if (converged && !given.output.empty()) mpi::write_array(ranks, given.output, result.x);
  ranks.together([&] {
    if (ranks.rank() == 0) conclude(given, common, report);
  });
  if (!converged) throw not_converged(result);
}

}  // namespace

// Open MPI sets the first of these, MPICH the second, and Slurm the second or the third.
bool is_started_by_mpi() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

exit_status solve_with_mpi(const solve_arguments& given, const common_options& common) {
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
  const mpi::communicator ranks(MPI_COMM_WORLD);
  exit_status status = exit_status::success;
  try {
    ranks.together([&] { solve_on(ranks, given, common); });
  } catch (const std::exception& problem) {
    status = status_for(problem);
    if (ranks.rank() == 0) print_error(problem);
  }
  // Once a rank has ended with a failure, the launcher stops the others.
  static_cast<void>(std::fflush(stdout));
  MPI_Finalize();
  return status;
}

}  // namespace claret::cli
