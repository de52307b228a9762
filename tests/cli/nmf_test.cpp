#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "claret/npy.hpp"
#include "support/support.hpp"

namespace {

using support::run_cli;
using testing::HasSubstr;

TEST(NmfCommand, FactorisesTheDigits) {
  DATA_OR_SKIP(digits, "tables/digits.npy");
  const support::temporary_folder folder;
  const std::string w_file = folder.path() / "w.npy";
  const std::string h_file = folder.path() / "h.npy";
  const support::process_result run =
      run_cli({"nmf", digits, "--rank", "16", "--w", w_file, "--h", h_file, "--json"});
  ASSERT_EQ(run.status, 0) << run.err;

  const std::vector<std::uint8_t> v = cr::read_npy(digits).to_host<std::uint8_t>();
  const std::vector<float> w = cr::read_npy(w_file).to_host<float>();
  const std::vector<float> h = cr::read_npy(h_file).to_host<float>();
  ASSERT_EQ(w.size(), 1797 * 16);
  ASSERT_EQ(h.size(), 16 * 64);
  EXPECT_GE(std::min(std::ranges::min(w), std::ranges::min(h)), 0);
  double left_over = 0;
  double squares = 0;
  for (std::size_t i = 0; i < v.size(); ++i) {
    double difference = v[i];
    for (std::size_t k = 0; k < 16; ++k)
      difference -= w[(i / 64 * 16) + k] * h[(k * 64) + (i % 64)];
    left_over += difference * difference;
    squares += v[i] * v[i];
  }
  const double error = std::sqrt(left_over / squares);
  EXPECT_LE(error, 0.27);
  EXPECT_NEAR(nlohmann::json::parse(run.out)["error"].get<double>(), error, 1e-5);
}

TEST(NmfCommand, NamesANegativeEntryAndWritesNothing) {
  const support::temporary_folder folder;
  const std::string w_file = folder.path() / "w.npy";
  const std::string matrix = folder.write(
      "v.mtx", "%%MatrixMarket matrix coordinate real general\n4 4 2\n1 1 2\n4 2 -1.5\n");
  const support::process_result run = run_cli({"nmf", matrix, "--rank", "2", "--w", w_file});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("-1.5 at row 3, column 1"));
  EXPECT_FALSE(std::filesystem::exists(w_file));
  EXPECT_THAT(run_cli({"nmf", matrix, "--rank", "2", "--loss", "l1"}).err,
              HasSubstr("--loss takes frobenius or kullback-leibler, not \"l1\""));
  EXPECT_THAT(run_cli({"nmf", matrix, "--rank", "2", "--w", folder.path() / "w.csv"}).err,
              HasSubstr("write W as .npy"));
}

TEST(TuneCommand, RefusesWhatItCannotDo) {
  EXPECT_THAT(run_cli({"tune", "--type", "i8"}).err, HasSubstr("f16, f32 or f64"));
  EXPECT_EQ(run_cli({"tune", "--seconds", "0"}).status, 2);
  EXPECT_THAT(run_cli({"tune"}, {"CLARET_CACHE_DIR=off"}).err, HasSubstr("no cache folder"));
}

}  // namespace
