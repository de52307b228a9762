#include <algorithm>
#include <nlohmann/json.hpp>

#include "claret/array_file.hpp"
#include "claret/matrix_market.hpp"
#include "support/sparse_reference.hpp"

namespace {

using support::host_sparse;
using support::run_cli;
using testing::HasSubstr;

TEST(SolveCommand, SolvesAFileAndReportsAsJson) {
  const support::temporary_folder folder;
  const std::string matrix = folder.path() / "a.mtx.gz";
  const std::string output = folder.path() / "x.mtx";
  const cr::sparse_matrix a = cr::poisson({9, 10, 11});
  cr::write_matrix_market(matrix, a, {.symmetry = cr::symmetry::symmetric});

  const support::process_result run = run_cli({"solve", matrix, "-o", output, "--json"});
  ASSERT_EQ(run.status, 0) << run.err;
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report["device"], cr::default_device().name());
  EXPECT_EQ(report["method"], "cg");
  EXPECT_EQ(report["status"], "converged");
  EXPECT_TRUE(report["preconditioner"].is_string());
  for (const char* key : {"iterations", "setup_seconds", "solve_seconds"})
    EXPECT_GT(report[key], 0);
  const double residual =
      host_sparse::of(a).residual(cr::read_dense(output), support::complexes(a.rows(), 1));
  EXPECT_LE(residual, support::default_rtol());
  EXPECT_NEAR(report["residual"], residual, residual / 4);
}

TEST(SolveCommand, TakesNpyFilesAndSavesTheHistory) {
  const support::temporary_folder folder;
  const std::string right_side = folder.path() / "b.npy";
  const std::string output = folder.path() / "x.npy";
  const std::string history = folder.path() / "history.csv";
  const std::string matrix = folder.path() / "a.mtx";
  const cr::sparse_matrix a = cr::poisson({9, 10, 11});
  const support::complexes b = support::small_integers(a.rows());
  cr::write_matrix_market(matrix, a);
  cr::write_array(right_side, host_sparse::array_of(b, a.dtype()));

  const support::process_result run =
      run_cli({"solve", matrix, right_side, "-o", output, "--history", history, "--method", "cg",
               "--preconditioner", "none", "--rtol", "1e-4", "--json"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.err, "") << "there is no terminal to plot on";
  EXPECT_LE(host_sparse::of(a).residual(cr::read_array(output), b), 1e-4);
  EXPECT_EQ(nlohmann::json::parse(run.out)["iterations"],
            std::ranges::count(support::read_file(history), '\n'));
}

TEST(SolveCommand, ReadsThePlainTextThatItWrites) {
  const support::temporary_folder folder;
  const std::string file = folder.path() / "x.csv";
  const support::doubles values = support::random_values(8);
  cr::write_array(file, support::upload(values));
  EXPECT_TRUE(support::all_close(cr::read_array(file), values));
  EXPECT_EQ(run_cli({"solve", "--poisson", "2", "--x0", file}).status, 0);

  const auto read = [&](const std::string& text) {
    return cr::read_array(folder.write("b.txt", text));
  };
  const support::doubles expected{1.5, -2};
  EXPECT_TRUE(support::all_close(read("\xEF\xBB\xBF# b\n 1.5\r\n\r\n-2"), expected));
  EXPECT_TRUE(
      support::all_close(read("%%MatrixMarket vector array real general\n2\n1.5\n-2"), expected));
  EXPECT_TRUE(support::fails_with([&] { read("1\n2 3\n"); }, "line 2: plain text is for vectors"));
  EXPECT_TRUE(support::all_close(read("\"1.5\"\n-2,\n"), expected));
  EXPECT_TRUE(support::fails_with([&] { read("#N/A\n2\n"); }, "which is not a number"));
  EXPECT_TRUE(support::fails_with([&] { read("1\n,\n"); }, "line 2: the value is missing"));
  EXPECT_TRUE(support::fails_with([&] { read("1\r2\r"); }, "carriage return alone"));
  EXPECT_TRUE(support::fails_with([&] { read("1,5\n"); }, "\"1,5\", which is not a number"));
}

// Here standard output is a file, which must not be replaced.
TEST(SolveCommand, CanPrintTheAnswerWithTheReport) {
  const std::string out = run_cli({"solve", "--poisson", "2", "-o", "/dev/stdout"}).out;
  EXPECT_THAT(out, testing::StartsWith("%%MatrixMarket matrix array real general\n8 1\n"));
  EXPECT_THAT(out, HasSubstr("converged"));
}

TEST(SolveCommand, AFailedSolveWritesNoAnswer) {
  const support::temporary_folder folder;
  const std::string output = folder.path() / "x.mtx";
  const support::process_result run =
      run_cli({"solve", "--poisson", "10", "--method", "cg", "--preconditioner", "jacobi",
               "--max-iterations", "3", "-o", output, "--json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(nlohmann::json::parse(run.out)["status"], "max_iterations");
  EXPECT_THAT(run.err, HasSubstr("after 3 iterations"));
  EXPECT_FALSE(std::filesystem::exists(output));
}

TEST(SolveCommand, BadInputIsStatusTwo) {
  const support::temporary_folder folder;
  const std::string output = folder.path() / "x.mtx";
  const std::string bad =
      folder.write("bad.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 x\n");
  using arguments = std::vector<std::string>;
  for (auto [given, words] : {std::pair{arguments{bad}, "bad.mtx: line 3: the value is \"x\""},
                              {{}, "either a matrix file or --poisson"},
                              {{"--poisson", "0"}, "positive extents"},
                              {{bad, "--history", folder.path() / "./x.mtx"}, "the same file"},
                              {{bad, "--history", folder.path()}, "it is a folder"},
                              {{"--poisson", "9", "--method", "sor"}, "no method \"sor\""}}) {
    given.insert(given.begin(), {"solve", "-o", output});
    const support::process_result run = run_cli(given);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(words));
  }
  EXPECT_FALSE(std::filesystem::exists(output));
}

}  // namespace
