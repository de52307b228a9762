#include <algorithm>
#include <cmath>

#include "array/types.hpp"

namespace {

using namespace support;
using enum cr::dtype;

constexpr int count = 100003;

// Kolmogorov's statistic, which passes 1.95 once in a thousand times.
double distance_from(doubles sample, const std::function<double(double)>& distribution) {
  std::ranges::sort(sample);
  double most = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    most = std::max(most, std::abs(distribution(sample[i]) - (static_cast<double>(i) / count)));
  }
  return most * std::sqrt(count);
}

// Of two samples of mean 0, in standard errors.
double correlation(const doubles& a, const doubles& b, int lag) {
  double sum = 0;
  for (int i = lag; i < count; ++i) sum += a[i] * b[i - lag];
  return std::abs(sum) / std::sqrt(count);
}

double normal_distribution(double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }

TEST(Random, SamplesHaveTheirDistributions) {
  batch cases;
  for (const cr::dtype type : {f16, f32, has_f64() ? f64 : f32}) {
    cases.add(cr::random::uniform({count}, 1, type), [](const cr::array& result) {
      const doubles sample = download(result);
      EXPECT_LT(distance_from(sample, std::identity()), 1.95) << result.dtype();
      EXPECT_THAT(sample, testing::Each(testing::AllOf(testing::Ge(0), testing::Lt(1))));
    });
    cases.add(cr::random::normal({count}, 2, type), [](const cr::array& result) {
      EXPECT_LT(distance_from(download(result), normal_distribution), 1.95) << result.dtype();
    });
  }
  cases.add(cr::random::integers(-2, 3, {count}, 3, i8), [](const cr::array& result) {
    const doubles sample = download(result);
    for (int value = -2; value < 3; ++value)
      EXPECT_NEAR(std::ranges::count(sample, value), count / 5.0, 500);
  });
}

TEST(Random, NeighbouringSeedsElementsAndPartsAreUncorrelated) {
  const auto draw = [](int seed) {
    return download_complex(cr::random::normal({count}, seed, c64));
  };
  const complexes first = draw(0);
  const complexes second = draw(1);
  std::vector<doubles> parts(3);
  for (int i = 0; i < count; ++i) {
    parts[0].push_back(std::sqrt(2.0) * first[i].real());
    parts[1].push_back(std::sqrt(2.0) * first[i].imag());
    parts[2].push_back(std::sqrt(2.0) * second[i].real());
  }
  EXPECT_LT(distance_from(parts[1], normal_distribution), 1.95);
  for (const int lag : {0, 1, 2}) {
    EXPECT_LT(correlation(parts[0], parts[0], lag + 1), 4);
    EXPECT_LT(correlation(parts[0], parts[1], lag), 4);
    EXPECT_LT(correlation(parts[0], parts[2], lag), 4);
  }
}

TEST(Random, ElementsDependOnlyOnTheSeedAndTheIndex) {
  const auto split_mix = [](std::uint64_t state, std::uint64_t skipped) {
    std::uint64_t z = state + ((skipped + 1) * 0x9E3779B97F4A7C15U);
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
  };
  doubles expected;
  for (int i = 0; i < 35; ++i) {
    expected.push_back(std::ldexp(split_mix(split_mix(split_mix(42, 0), 0), i) % (1 << 24), -24));
  }
  EXPECT_EQ(launches_for(cr::random::uniform({5, 7}, 42, f32)), 1);
  EXPECT_TRUE(all_close(cr::random::uniform({5, 7}, 42, f32), expected));
  EXPECT_TRUE(all_close(cr::random::uniform({35}, cr::from_host({42}), f32), expected));
  const auto draw =
      cr::compile([](const cr::expr& seed) { return cr::random::uniform({35}, seed, f32); });
  EXPECT_FALSE(all_close(draw(41), expected));
  EXPECT_TRUE(all_close(draw(42), expected));
}

TEST(Random, BadArgumentsAreNamed) {
  EXPECT_TRUE(fails_with([] { cr::random::uniform({3}, 0.5); }, "a seed is one integer"));
  EXPECT_TRUE(fails_with([] { cr::random::normal({3}, 1, i32); }, "not defined for i32"));
  EXPECT_TRUE(fails_with([] { cr::random::integers(0, 300, {3}, 1, u8); }, "299 does not fit u8"));
  EXPECT_TRUE(fails_with([] { cr::random::integers(4, 4, {3}, 1); }, "none from 4 up to 4"));
}

}  // namespace
