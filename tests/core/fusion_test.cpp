#include "support/support.hpp"

namespace {

using namespace support;

TEST(Fusion, TheCacheKeyRecordsSharing) {
  const cr::array d = upload({8, 8});
  const cr::array e = upload({5, 5});
  EXPECT_TRUE(all_close(d * e - e, doubles{35, 35}));
  EXPECT_TRUE(all_close(d * e - d, doubles{32, 32}));
}

TEST(Fusion, SiblingsShareAKernel) {
  const cr::array x = upload({1, 2, 3});
  std::vector<cr::array> results;
  EXPECT_EQ(counted([&] { results = cr::eval(std::vector{x + 1, x * x}); }).launches, 1);
  EXPECT_TRUE(all_close(results[0], doubles{2, 3, 4}));
  EXPECT_TRUE(all_close(results[1], doubles{1, 4, 9}));
}

TEST(Fusion, TheNextKernelFoldsAReduction) {
  const cr::array x = upload(doubles(40000, 2.0));
  EXPECT_EQ(launches_for(x / cr::sum(x * x)), 2);
  EXPECT_TRUE(all_close(x / cr::sum(x * x), doubles(40000, 1.0 / 80000), 1e-9));
}

TEST(Fusion, CanBeTurnedOff) {
  const cr::device device = cr::open_device(std::to_string(cr::default_device().info().index));
  device.set_fusion(false);
  const cr::array x = cr::from_host({1.0F, 2.0F}, device);
  EXPECT_TRUE(all_close((x + 1) * x - 3, doubles{-1, 3}));
  EXPECT_EQ(device.counters().launches, 3);
}

TEST(Fusion, AThousandArraysFitTheArgumentLimit) {
  cr::expr total = upload({0, 0});
  for (int i = 1; i < 1000; ++i) total = total + upload({1.0 * i, 1});
  EXPECT_TRUE(all_close(total, doubles{499500, 999}));
}

TEST(Fusion, AVeryDeepChainDoesNotOverflowTheStack) {
  if (is_simulator()) GTEST_SKIP() << "too large to simulate";
  const cr::array one = upload({1, 1});
  cr::expr total = one;
  for (int i = 0; i < 100000; ++i) total = total + one;
  EXPECT_TRUE(all_close(total, doubles{100001, 100001}));
}

TEST(Fusion, ExplainGivesReasonsAndSourceWithoutBuilding) {
  const cr::array x = upload(doubles(50000, 1.0));
  std::string text;
  EXPECT_EQ(counted([&] { text = cr::explain(cr::log(x) - cr::sum(x)); }).builds, 0);
  EXPECT_THAT(text, testing::StartsWith("2 kernels"));
  EXPECT_THAT(text, testing::HasSubstr("because it needs a finished reduction"));
  EXPECT_THAT(text, testing::HasSubstr("__kernel"));
}

TEST(Aliasing, AnUpdateReusesItsBuffer) {
  const cr::device device = cr::open_device(std::to_string(cr::default_device().info().index));
  cr::array x = cr::from_host({1.0F, 2.0F}, device);
  const cr::counters before = device.counters();
  x = x + 1;
  x *= x;
  x.set({0}, 7);
  EXPECT_EQ((device.counters() - before).allocations, 0);
  EXPECT_EQ((device.counters() - before).waits, 0);
  EXPECT_TRUE(all_close(x, doubles{7, 9}));
}

TEST(Aliasing, CopiesViewsAndExpressionsKeepTheirValues) {
  cr::array x = upload({1, 2, 3});
  const cr::array copy = x;
  x += 10;
  const cr::array view = x(cr::slice{1, 3});
  x += 10;
  const cr::expr doubled = x * 2;
  x = doubled + 1;
  EXPECT_TRUE(all_close(copy, doubles{1, 2, 3}));
  EXPECT_TRUE(all_close(view, doubles{12, 13}));
  EXPECT_TRUE(all_close(doubled, doubles{42, 44, 46}));
  EXPECT_TRUE(all_close(x, doubles{43, 45, 47}));
}

TEST(Aliasing, TheRightSideIsAsIfComputedFirst) {
  constexpr int n = 70;
  cr::array a = cr::reshape(cr::arange(std::int64_t{n} * n, cr::dtype::f32), {n, n});
  a = cr::transpose(a) + a;
  doubles expected;
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) expected.push_back((n + 1) * (row + column));
  }
  EXPECT_TRUE(all_close(a, expected));

  cr::array x = upload({2, 4, 6, 8});
  x = x / x(0);
  x.set({cr::slice{1}}, x(cr::slice{0, -1}) * 10);
  EXPECT_TRUE(all_close(x, doubles{1, 10, 20, 30}));
}

TEST(Aliasing, WritingASliceTouchesNothingElse) {
  cr::array a = cr::zeros({3, 4}, cr::dtype::f32);
  const cr::array before = a;
  a.set({1, cr::slice{}}, 1.0F);
  a.set({cr::slice{}, 2}, upload({5, 6, 7}));
  EXPECT_TRUE(all_close(a, doubles{0, 0, 5, 0, 1, 1, 6, 1, 0, 0, 7, 0}));
  EXPECT_TRUE(all_close(before, doubles(12)));
}

TEST(WarmLoop, NeitherBuildsNorAllocatesNorWaits) {
  cr::array x = upload(random_values(5000));
  const auto step = [&](float weight) {
    const cr::array y = x * weight;
    x = y - cr::sum(y) / 5000;
  };
  step(1);
  const cr::counters moved = counted([&] {
    for (int i = 0; i < 20; ++i) step(static_cast<float>(i));
  });
  EXPECT_EQ(moved.builds, 0);
  EXPECT_EQ(moved.allocations, 0);
  EXPECT_EQ(moved.waits, 0);
}

}  // namespace
