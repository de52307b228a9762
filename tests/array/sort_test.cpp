#include "claret/sort.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "array/types.hpp"

namespace {

using namespace support;
using enum cr::dtype;

bool precedes(double a, double b) { return a < b || (!std::isnan(a) && std::isnan(b)); }

struct ranking {
  doubles values;
  doubles indices;
};

ranking rank_on_host(const doubles& values, std::size_t length, std::size_t keep, bool descending) {
  ranking result;
  for (std::size_t start = 0; start < values.size(); start += length) {
    std::vector<std::size_t> order(length);
    std::ranges::iota(order, start);
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
      return descending ? precedes(values[b], values[a]) : precedes(values[a], values[b]);
    });
    for (const std::size_t at : std::span(order).first(keep)) {
      result.values.push_back(values[at]);
      result.indices.push_back(at - start);
    }
  }
  return result;
}

// With many ties, and for floats every special value.
cr::array sample(std::int64_t rows, std::int64_t length, cr::dtype type) {
  doubles values = random_values(rows * length, length, type == u64 ? 0 : -120, 120);
  const doubles special{NAN, -0.0, 0.0, INFINITY, -INFINITY, -NAN};
  for (std::size_t i = 0; i < values.size(); i += 2) values[i] = std::round(values[i]);
  for (std::size_t i = 1; cr::is_inexact(type) && i < values.size(); i += 5)
    values[i] = special[i % 6];
  return upload(values, {rows, length}, type);
}

void expect_sorted(const cr::array& a) {
  const std::int64_t length = a.shape().back();
  const ranking expected = rank_on_host(download(a), length, length, false);
  EXPECT_TRUE(all_close(cr::sort(a), expected.values)) << a.dtype() << a.shape();
  EXPECT_TRUE(all_close(cr::argsort(a), expected.indices)) << a.dtype() << a.shape();
}

void expect_top(const cr::array& a, std::int64_t k, bool largest) {
  const ranking expected = rank_on_host(download(a), a.shape().back(), k, largest);
  const auto [values, indices] = cr::top_k(a, k, -1, largest);
  EXPECT_TRUE(all_close(values, expected.values)) << k << " of " << a.shape();
  EXPECT_TRUE(all_close(indices, expected.indices)) << k << " of " << a.shape();
}

TEST(Sort, SmallRowsAndOneMerge) {
  expect_sorted(sample(7, 13, f32));
  expect_top(sample(1, 4200, f32), 50, true);
  expect_top(sample(1, 4200, f32), 4000, true);
}

TEST(Sort, LongRowsGoByTheirDigitsOnAGpu) {
  if (std::getenv("CLARET_EMULATE") != nullptr) GTEST_SKIP() << "it chooses its own emulation";
  const cr::device gpu = cr::open_device(std::to_string(cr::default_device().info().index),
                                         {.emulate = cr::emulation::gpu});
  const cr::array a = sample(2, 20011, i16);
  const ranking expected = rank_on_host(download(a), 20011, 20011, false);
  // Only in some runs does a tile look back at one that is still at work.
  for (int run = 0; run < 20; ++run)
    ASSERT_TRUE(all_close(cr::argsort(a.to(gpu)), expected.indices)) << "run " << run;
}

TEST(Sort, ShortRowsTakeOneLaunch) {
  const cr::array a = sample(301, 37, f32);
  EXPECT_EQ(launches_for(cr::sort(a)), 1);
  EXPECT_EQ(counted([&] { cr::top_k(a, 5); }).launches, 1);
}

TEST(Sort, IsStableAtAwkwardSizes) {
  for (const auto& [rows, length] : {std::pair{1, 1}, {300, 2}, {70, 33}, {3, 4097}, {1, 100003}}) {
    expect_sorted(sample(rows, length, f32));
  }
}

TEST(Sort, ShortRows) {
  expect_sorted(sample(301, 37, f32));
  expect_sorted(sample(3, 128, i64));
  expect_top(sample(301, 37, f32), 5, true);
}

// A CPU's network is padded to a power of two, and merges one, two or three levels first.
TEST(Sort, RowsThatFitTheCache) {
  for (const std::int64_t length : {256, 257, 1023}) expect_sorted(sample(3, length, f32));
  expect_sorted(sample(2, 700, i64));
  expect_top(sample(2, 700, f32), 300, true);
}

TEST(Sort, TopKKeepsTheEarlierOfEquals) {
  for (const std::int64_t k : {2, 100, 5000, 20011}) expect_top(sample(2, 20011, f32), k, true);
  expect_top(sample(2, 20011, f32), 2, false);
  EXPECT_TRUE(fails_with([] { cr::top_k(upload({1, 2}), 3); }, "does not have 3 elements"));
}

TEST(Sort, NarrowAndWideKeys) {
  for (const cr::dtype type : {i8, i64}) expect_sorted(sample(1, 5003, type));
}

TEST(Sort, WideKeysInARowThatOutgrowsTheCache) {
  if (is_simulator()) GTEST_SKIP() << "too large to simulate";
  expect_sorted(sample(1, 300007, cr::default_device().info().f64 ? f64 : i64));
}

TEST(Sort, SweepOfTypesAndSizes) {
  if (std::getenv("CLARET_SWEEP") == nullptr) GTEST_SKIP() << "set CLARET_SWEEP=1";
  for (const cr::dtype type : device_types()) {
    if (cr::is_complex(type)) continue;
    for (const int length : {7, 64, 257, 2048, 4096, 8193, 300007}) {
      expect_sorted(sample(3, length, type));
      expect_top(sample(3, length, type), 1 + (length / 3), true);
    }
  }
}

TEST(Sort, AlongAnyAxisAndOfNothing) {
  const cr::array a = upload({3, 0, 1, 5, 2, 4}, {3, 2});
  const cr::array empty = upload({}, {2, 0});
  batch cases;
  cases.expect(cr::sort(a, 0), {3, 2}, {1, 0, 2, 4, 3, 5});
  cases.expect(cr::argsort(a, 0), {3, 2}, {1, 0, 2, 2, 0, 1});
  cases.expect(cr::sort(empty), {2, 0}, {});
  cases.expect(cr::argsort(empty, 0), {2, 0}, {});
  cases.expect(cr::top_k(a, 0).indices, {3, 0}, {});
}

TEST(Sort, ComplexNumbersGoByTheirPartsWithNanLast) {
  const cr::expr z = cr::complex(upload({2, 1, NAN, 0, 1}), upload({0, 5, 0, NAN, -1}));
  EXPECT_TRUE(all_close(cr::argsort(z), doubles{4, 1, 0, 3, 2}));
}

}  // namespace
