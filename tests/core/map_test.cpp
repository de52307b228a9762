#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/support.hpp"

namespace {

using namespace support;

TEST(Map, SiluIsOneLaunchAtEverySize) {
  for (const int size : {1, 2, 17, 1021, 4097, 70001}) {
    const doubles values = random_values(size, 1, -8, 8);
    doubles expected;
    for (const double v : values) expected.push_back(v / (1 + std::exp(-v)));
    const cr::array x = upload(values);
    EXPECT_EQ(launches_for(x * cr::sigmoid(x)), 1);
    EXPECT_TRUE(all_close(x * cr::sigmoid(x), expected, 1e-6)) << size;
  }
}

TEST(Map, ResultsLargerThanTheCaches) {
  if (is_simulator()) GTEST_SKIP() << "too large to simulate";
  const std::int64_t cached = cr::default_device().info().global_cache / 4;
  const std::int64_t size = std::max<std::int64_t>(cached, 1 << 24) + 37;
  const cr::array x = cr::astype(cr::arange(size) % 1021, cr::dtype::f32);
  const auto [twice, narrow] = cr::eval(2 * x, cr::astype(x, cr::dtype::f16));
  const std::vector all_twice = twice.to_host<float>();
  const std::vector all_narrow = narrow.to_host<float>();
  std::int64_t wrong = 0;
  for (std::int64_t i = 0; i < size; ++i) {
    const auto expected = static_cast<float>(i % 1021);
    wrong += all_twice[i] != 2 * expected || all_narrow[i] != expected ? 1 : 0;
  }
  EXPECT_EQ(wrong, 0);
}

TEST(Map, EmptyArraysNeedNoLaunch) {
  const cr::array x = upload({}, {0, 3});
  EXPECT_EQ(launches_for(cr::exp(x) + 1), 0);
  EXPECT_EQ(cr::array(x + 1).shape(), cr::dims(0, 3));
  EXPECT_EQ(cr::sum(x).item<float>(), 0);
}

TEST(Map, BroadcastsRowsAndColumns) {
  for (const auto& [rows, columns] : {std::pair{5, 7}, {33, 32}}) {
    const doubles a = random_values(std::int64_t{rows} * columns, 1);
    const doubles row = random_values(columns, 2);
    const doubles column = random_values(rows, 3);
    doubles expected;
    for (int i = 0; i < rows * columns; ++i)
      expected.push_back((a[i] * row[i % columns]) + column[i / columns]);
    EXPECT_TRUE(all_close(upload(a, {rows, columns}) * upload(row) + upload(column, {rows, 1}),
                          expected, 1e-6));
  }
}

TEST(Map, HonoursTheStridesOfATransposedView) {
  for (const auto& [rows, columns] : {std::pair{3, 5}, {67, 131}, {128, 64}}) {
    const doubles a = random_values(std::int64_t{rows} * columns, 1);
    const doubles b = random_values(std::int64_t{rows} * columns, 2);
    doubles expected;
    for (int i = 0; i < rows * columns; ++i)
      expected.push_back(a[i] + b[(i % columns * rows) + (i / columns)]);
    const cr::expr both = upload(a, {rows, columns}) + cr::transpose(upload(b, {columns, rows}));
    EXPECT_TRUE(all_close(both, expected, 1e-6));
    EXPECT_NEAR(cr::sum(both).item<double>(), std::reduce(expected.begin(), expected.end()), 1e-3);
  }
}

TEST(Map, SlicesFollowPython) {
  const cr::array x = cr::arange(10, cr::dtype::f32);
  EXPECT_TRUE(all_close(x(cr::slice{1, -1, 3}), doubles{1, 4, 7}));
  EXPECT_TRUE(all_close(x(cr::slice{.step = -4}) * 2, doubles{18, 10, 2}));
  EXPECT_TRUE(all_close((x + 1)(cr::slice{7, 100}), doubles{8, 9, 10}));
  EXPECT_EQ(x(cr::slice{5, 2}).size(), 0);
  EXPECT_EQ(x(-1).item<int>(), 9);
  EXPECT_TRUE(fails_with([&] { x(10); }, "index 10 is out of range"));
}

TEST(Map, ConcatenatesInsideOneKernel) {
  for (const int columns : {3, 16}) {
    const doubles a = random_values(2L * columns, 1);
    doubles expected;
    for (int i = 0; i < 4 * columns; ++i) {
      const double value = a[(i / (2 * columns) * columns) + (i % columns)];
      expected.push_back(i / columns % 2 == 0 ? value : -value);
    }
    const cr::array x = upload(a, {2, columns});
    EXPECT_EQ(launches_for(cr::concatenate({x, -x}, 1)), 1);
    EXPECT_TRUE(all_close(cr::concatenate({x, -x}, 1), expected));
  }
}

TEST(Map, ConcatenatesRowsWhoseVectorsStraddleTheInputs) {
  constexpr std::int64_t rows = 3;
  for (const auto& lengths : {std::array{67, 1, 92}, {3, 128, 29}, {64, 70, 5}}) {
    std::vector<cr::expr> parts;
    for (const int length : lengths) {
      const cr::expr counting = cr::arange(rows * length, cr::dtype::f32) + (1000 * parts.size());
      parts.emplace_back(cr::array(cr::copy(cr::reshape(counting, {rows, length}))));
    }
    doubles expected;
    for (int row = 0; row < rows; ++row) {
      for (int part = 0; part < 3; ++part) {
        for (int column = 0; column < lengths[part]; ++column)
          expected.push_back((1000 * part) + (row * lengths[part]) + column);
      }
    }
    EXPECT_TRUE(all_close(cr::concatenate(parts, 1), expected));
  }
}

TEST(Map, HostNumbersArriveBitForBit) {
  const cr::array one = upload({1, 1});
  for (const float number : {1e-12F, -0.0F, std::numeric_limits<float>::infinity()}) {
    EXPECT_EQ(std::bit_cast<unsigned>((one * number).to_host<float>()[1]),
              std::bit_cast<unsigned>(number));
  }
  EXPECT_TRUE(std::isnan((one * std::nan("")).to_host<float>()[0]));
  EXPECT_EQ((one * 2.5).dtype(), cr::dtype::f32);
}

TEST(Map, ErrorsNameTheOperationAndTheShapes) {
  const cr::array a = upload(doubles(6), {2, 3});
  EXPECT_TRUE(fails_with([&] { a + cr::transpose(a); }, "add: the shapes (2, 3) and (3, 2)"));
  EXPECT_TRUE(fails_with([&] { a & a; }, "bitwise_and is not defined for f32"));
  EXPECT_TRUE(fails_with([] { cr::array().shape(); }, "holds nothing"));
}

TEST(Total, SumsAtAwkwardSizes) {
  for (const int size : {1, 2, 31, 1021, 70001}) {
    const doubles values = random_values(size, 4, 0, 1);
    EXPECT_TRUE(all_close(cr::sum(upload(values)),
                          doubles{std::reduce(values.begin(), values.end())}, 3e-7))
        << size;
  }
}

TEST(Total, StaysAccurateAtAnyLength) {
  if (is_simulator()) GTEST_SKIP() << "too large to simulate";
  constexpr int size = 1 << 26;
  EXPECT_EQ(cr::sum(cr::ones({size}, cr::dtype::f32)).item<float>(), size);
  EXPECT_TRUE(all_close(cr::sum(cr::full({size}, 0.1F)), doubles{size * double{0.1F}}, 1e-6));
}

TEST(Total, NormNeitherOverflowsNorUnderflows) {
  for (const double scale : {1e-30, 1.0, 1e30}) {
    const cr::array x = upload({3 * scale, 0, -4 * scale});
    EXPECT_NEAR(cr::norm(x).item<double>() / scale, 5, 1e-6);
  }
  EXPECT_TRUE(std::isnan(cr::norm(upload({INFINITY, NAN, 1})).item<float>()));
  EXPECT_TRUE(std::isinf(cr::norm(upload({INFINITY, 2, 1})).item<float>()));
}

TEST(Total, VdotConjugatesItsFirstOperand) {
  const cr::array a = cr::from_host({std::complex<float>(1, 2), std::complex<float>(3, 4)});
  const cr::array b = cr::from_host({std::complex<float>(5, 6), std::complex<float>(7, 8)});
  EXPECT_EQ(cr::vdot(a, b).item<std::complex<float>>(), std::complex<float>(70, -8));
  EXPECT_NEAR(cr::norm(a).item<float>(), std::sqrt(30.0), 1e-6);
}

}  // namespace
