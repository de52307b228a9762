#include <nlohmann/json.hpp>

#include "claret/array_file.hpp"
#include "support/support.hpp"

namespace {

// Solves for all ones, with the 2 x 2 matrix of these elements in column-major order.
nlohmann::json report_for(const std::string& elements, const std::string& output, int status) {
  const support::temporary_folder folder;
  const std::string matrix =
      folder.write("a.mtx", "%%MatrixMarket matrix array real general\n2 2\n" + elements);
  const support::process_result run = support::run_cli({"solve", matrix, "-o", output, "--json"});
  EXPECT_EQ(run.status, status) << run.err;
  return nlohmann::json::parse(run.out);
}

TEST(SolveCommand, FactorsADenseFile) {
  const support::temporary_folder folder;
  const std::string output = folder.path() / "x.npy";
  EXPECT_EQ(report_for("1\n2\n2\n4\n", output, 1)["status"], "singular");
  EXPECT_FALSE(std::filesystem::exists(output));

  const nlohmann::json report = report_for("0\n2\n4\n1\n", output, 0);
  EXPECT_EQ(report["method"], "direct");
  EXPECT_EQ(report["residual"], 0);
  EXPECT_TRUE(support::all_close(cr::read_array(output), support::doubles{0.375, 0.25}));
}

TEST(SolveCommand, FactorsInThePrecisionOfTheRightSide) {
  SKIP_WITHOUT_F64();
  const support::temporary_folder folder;
  const std::string matrix = folder.path() / "a.npy";
  cr::write_array(matrix, support::upload({3, 1, 1, 7}, {2, 2}, cr::dtype::f32));
  const support::process_result run =
      support::run_cli({"solve", matrix, folder.write("b.txt", "0.1\n0.2\n"), "--json"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_LE(nlohmann::json::parse(run.out)["residual"], 1e-15);
}

}  // namespace
