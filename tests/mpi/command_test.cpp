#include <nlohmann/json.hpp>

#include "support/sparse_reference.hpp"

namespace {

using support::host_sparse;
using testing::HasSubstr;

// `env` takes what follows its settings for the command.
support::process_result solve_on(int ranks, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "solve");
  return support::run_cli(arguments, {MPIEXEC, "-n", std::to_string(ranks)});
}

TEST(MpiCommand, FilesGiveOneReportAndOneAnswer) {
  const support::temporary_folder folder;
  const std::string matrix = folder.path() / "a.mtx.gz";
  const std::string right_side = folder.path() / "b.npy";
  const std::string output = folder.path() / "x.mtx";
  const cr::sparse_matrix a = cr::poisson({10, 10, 10});
  const support::complexes b = support::small_integers(a.rows());
  cr::write_matrix_market(matrix, a, {.symmetry = cr::symmetry::symmetric});
  cr::write_array(right_side, host_sparse::array_of(b, a.dtype()));

  const support::process_result run = solve_on(2, {matrix, right_side, "-o", output, "--json"});
  ASSERT_EQ(run.status, 0) << run.err;
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report["ranks"], 2);
  EXPECT_EQ(report["method"], "cg");
  EXPECT_EQ(report["entries"], a.nnz());
  EXPECT_EQ(report["message_bytes"], report["messages"].get<int>() * 100 * itemsize(a.dtype()));
  const double residual = host_sparse::of(a).residual(cr::read_dense(output), b);
  EXPECT_LE(residual, support::default_rtol());
  EXPECT_NEAR(report["residual"], residual, residual / 4);
}

TEST(MpiCommand, AFailedSolveWritesNoAnswer) {
  const support::temporary_folder folder;
  const std::string output = folder.path() / "x.npy";
  const support::process_result run =
      solve_on(2, {"--poisson", "10", "--max-iterations", "3", "-o", output, "--json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(nlohmann::json::parse(run.out)["status"], "max_iterations");
  EXPECT_THAT(run.err, HasSubstr("after 3 iterations"));
  EXPECT_FALSE(std::filesystem::exists(output));
}

TEST(MpiCommand, AFileThatOnlyTheLastRankFindsBadEndsThemAll) {
  const support::temporary_folder folder;
  const std::filesystem::path matrix = folder.path() / "a.npy";
  cr::write_array(matrix, cr::from_host(std::vector(16, 1.0F), {4, 4}));
  std::filesystem::resize_file(matrix, std::filesystem::file_size(matrix) - 1);
  const support::process_result run = solve_on(4, {matrix});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("claret: rank 3: cannot read"));
  EXPECT_EQ(run.err.find("truncated"), run.err.rfind("truncated"));
}

}  // namespace
