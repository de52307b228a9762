#include "claret/matrix_market.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "support/sparse_reference.hpp"

namespace {

namespace fs = std::filesystem;
using support::fails_with;
using support::host_sparse;

host_sparse read(const fs::path& path) { return host_sparse::of(cr::read_sparse(path)); }

host_sparse read_text(const std::string& text) {
  const support::temporary_folder folder;
  return read(folder.write("a.mtx", text));
}

testing::AssertionResult is_refused(const std::string& text, const std::string& words) {
  return fails_with([&] { read_text(text); }, "a.mtx: " + words);
}

const std::string banner = "%%MatrixMarket matrix coordinate real general\n";

TEST(MatrixMarket, RefusesEveryInvalidCaseWithItsLine) {
  DATA_OR_SKIP(folder, "matrix-market-cases/invalid");
  for (const fs::path& path : fs::directory_iterator(folder)) {
    const std::string words = path.filename().string() + ": line ";
    EXPECT_TRUE(fails_with([&] { cr::read_sparse(path); }, words));
    EXPECT_TRUE(fails_with([&] { cr::read_dense(path); }, words));
  }
}

TEST(MatrixMarket, ReadsEveryOtherCaseAlikeAsSparseAndDense) {
  DATA_OR_SKIP(folder, "matrix-market-cases");
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (path.extension() != ".mtx" || path.parent_path().filename() == "invalid") continue;
    const host_sparse a = read(path);
    support::complexes elements(a.rows * a.columns);
    for (const auto& [place, value] : a.entries)
      elements[(place.first * a.columns) + place.second] = value;
    EXPECT_EQ(host_sparse::numbers_of(cr::read_dense(path)), elements) << path;

    const fs::path twin = path.parent_path() / (path.stem().string() + "_general.mtx");
    EXPECT_TRUE(!fs::exists(twin) || read(twin) == a) << path;
  }
}

TEST(MatrixMarket, SortsAndSumsEntries) {
  EXPECT_EQ(read_text(banner + "3 4 5\n3 4 1\n1 2 0.5\n3 1 2\n1 2 0.25\n3 2 0\n"),
            (host_sparse{3, 4, {{{0, 1}, 0.75}, {{2, 0}, 2}, {{2, 1}, 0}, {{2, 3}, 1}}}));
  EXPECT_EQ(read_text("%%MatrixMarket matrix array real general\n2 2\n1\n2\n0\n4\n"),
            (host_sparse{2, 2, {{{0, 0}, 1}, {{1, 0}, 2}, {{1, 1}, 4}}}));
  EXPECT_EQ(read_text(banner + "0 0 0\n"), host_sparse{});
}

TEST(MatrixMarket, ReadsFilesAsPeopleSaveThem) {
  EXPECT_EQ(
      read_text("\xEF\xBB\xBF\r\n%%matrixmarket MATRIX Coordinate REAL general \r\n\r\n"
                "2\t2\t4\r\n+1 1 +1.5D+01\r\n% note\r\n1 2 1e-999 % tiny\r\n2.0 1 .5\n2 2 -2."),
      (host_sparse{2, 2, {{{0, 0}, 15}, {{0, 1}, 0}, {{1, 0}, 0.5}, {{1, 1}, -2}}}));
}

TEST(MatrixMarket, NamesTheCause) {
  EXPECT_TRUE(is_refused("", "line 1: the file is empty"));
  EXPECT_TRUE(
      is_refused(banner + "2 2 1\n1 1 1,5\n", "line 3: the value is \"1,5\", which is not"));
  EXPECT_TRUE(is_refused(banner + "2 2 1\n1 1 1 2\n", "line 3: \"2\" follows"));
  EXPECT_TRUE(is_refused(banner + "2 2 1\n1 1 1e999\n", "line 3: the value is \"1e999\""));
  EXPECT_TRUE(
      is_refused(banner + "2 2 1\n\n1 3 1\n", "line 4: the column is 3, but must be from 1 to 2"));
  EXPECT_TRUE(is_refused("%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n",
                         "line 4: the file declares a symmetry but repeats"));
  EXPECT_TRUE(is_refused("\xFF\xFE%", "line 1: the text is in UTF-16"));
  EXPECT_TRUE(is_refused("PK\3\4", "line 1: this is a zip archive"));
  EXPECT_TRUE(is_refused(std::string(1 << 20, 'x'), "line 1: the line is longer"));
  EXPECT_TRUE(fails_with([] { cr::read_sparse("absent.mtx"); }, "absent.mtx: cannot open it"));
}

TEST(MatrixMarket, DoesNotBelieveTheHeader) {
  const cr::counters used = support::counted([] {
    EXPECT_TRUE(is_refused(banner + "9 9 2000000000\n1 1 1\n", "line 3: the file ends after 1 of"));
    EXPECT_TRUE(is_refused("%%MatrixMarket matrix array real general\n1000000 1000000000\n1\n",
                           "line 3: the file ends after 1 of"));
    EXPECT_TRUE(is_refused(banner + "9000000000 1 0\n", "line 2: the number of rows"));
  });
  EXPECT_EQ(used.allocations, 0);
}

template <class Float, class Bits>
void expect_exact_round_trip(const fs::path& path) {
  using limits = std::numeric_limits<Float>;
  std::vector<Float> values{-0.0, limits::denorm_min(), limits::max(), -limits::infinity()};
  for (std::mt19937_64 draw(1); values.size() < 30'000;) {
    const auto value = std::bit_cast<Float>(static_cast<Bits>(draw()));
    if (!std::isnan(value)) values.push_back(value);
  }
  cr::write_matrix_market(path, cr::from_host(values, {10'000, 3}));
  const cr::array back = cr::read_dense(path, cr::dtype_of<Float>);
  ASSERT_EQ(back.shape(), cr::dims(10'000, 3));
  const auto bits = [](Float value) { return std::bit_cast<Bits>(value); };
  EXPECT_TRUE(std::ranges::equal(back.to_host<Float>(), values, {}, bits, bits));
}

TEST(MatrixMarket, ValuesRoundTripExactly) {
  const support::temporary_folder folder;
  expect_exact_round_trip<float, std::uint32_t>(folder.path() / "a.mtx");
  if (support::has_f64())
    expect_exact_round_trip<double, std::uint64_t>(folder.path() / "a.mtx.gz");
  const std::vector<std::int64_t> integers{INT64_MIN, INT64_MAX, 0};
  cr::write_matrix_market(folder.path() / "i.mtx", cr::from_host(integers));
  EXPECT_EQ(cr::read_dense(folder.path() / "i.mtx").to_host<std::int64_t>(), integers);
}

TEST(MatrixMarket, RefusesACutArchive) {
  const support::temporary_folder folder;
  const fs::path path = folder.path() / "a.mtx.GZ";
  cr::write_matrix_market(path, host_sparse::random(std::vector(99, 9), 99).on_device());
  EXPECT_TRUE(support::read_file(path).starts_with("\x1F\x8B"));
  fs::resize_file(path, fs::file_size(path) - 3);
  EXPECT_TRUE(fails_with([&] { cr::read_sparse(path); }, "cannot read it"));
}

TEST(MatrixMarket, WritesEachSymmetry) {
  using enum cr::symmetry;
  using number = host_sparse::number;
  const support::temporary_folder folder;
  const fs::path path = folder.path() / "a.mtx";
  const auto matrix = [](number upper, number diagonal) {
    host_sparse a{2, 2, {{{0, 1}, upper}, {{1, 0}, {1, 2}}}};
    if (diagonal != 0.0) a.entries[{1, 1}] = diagonal;
    return a;
  };
  for (const auto& [kind, a] : {std::pair{general, matrix(7, 3)},
                                {symmetric, matrix({1, 2}, 3)},
                                {skew_symmetric, matrix({-1, -2}, 0)},
                                {hermitian, matrix({1, -2}, 3)}}) {
    cr::write_matrix_market(path, a.on_device(cr::dtype::c64), {.symmetry = kind});
    EXPECT_EQ(read(path), a);
    cr::write_matrix_market(path, cr::read_dense(path), {.symmetry = kind});
    EXPECT_EQ(read(path), a);
  }
  const cr::sparse_matrix a = matrix(7, 3).on_device();
  cr::write_matrix_market(path, a, {.symmetry = symmetric, .pattern = true});
  const std::string pattern =
      "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n";
  EXPECT_EQ(support::read_file(path), pattern);
  EXPECT_TRUE(fails_with([&] { cr::write_matrix_market(path, a, {.symmetry = symmetric}); },
                         "not symmetric at row 0, column 1"));
  EXPECT_EQ(support::read_file(path), pattern);
}

}  // namespace
