#include <rapidcheck.h>

#include "support/support.hpp"

namespace {

using namespace support;

// Small whole numbers, whose sums are exact in any order.
testing::AssertionResult scans_exactly(const cr::dims& shape, int axis) {
  doubles values = random_values(shape.product(), 1, -9, 9);
  for (double& v : values) v = std::round(v);
  const cr::expr actual = cr::cumsum(upload(values, shape), axis);
  const std::int64_t stride = shape.product(axis + 1);
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    if (i / stride % shape[axis] > 0) values[i] += values[i - stride];
  }
  return all_close(actual, values) << " for " << shape << " along " << axis;
}

TEST(Scan, SmallRowsAndColumns) {
  EXPECT_TRUE(scans_exactly({2}, 0));
  EXPECT_TRUE(scans_exactly({3, 300}, 1));
  EXPECT_TRUE(scans_exactly({2, 70, 3}, 1));
  EXPECT_TRUE(scans_exactly({2, 70, 17}, 1));
  EXPECT_TRUE(scans_exactly({2, 501, 7}, 1));
}

TEST(Scan, LongAxesAreChunked) {
  EXPECT_TRUE(scans_exactly({100003}, 0));
  EXPECT_TRUE(scans_exactly({2, 40001}, 1));
  EXPECT_TRUE(scans_exactly({3001, 8}, 0));
  EXPECT_TRUE(scans_exactly({2, 20011, 3}, 1));
  EXPECT_TRUE(scans_exactly({131, 531}, 0));
}

TEST(Scan, AnyShapeAndAxis) {
  EXPECT_TRUE(rc::check([] {
    const cr::dims shape = *rc::gen::container<std::vector<int>>(3, rc::gen::element(1, 5, 16));
    RC_ASSERT(static_cast<bool>(scans_exactly(shape, *rc::gen::element(0, 1, 2))));
  }));
}

TEST(Scan, FollowsAPermutedOperand) {
  const cr::array a = cr::round(upload(random_values(31L * 33 * 35, 1, -9, 9), {31, 33, 35}));
  const cr::expr turned = cr::transpose(a, {2, 0, 1});
  const cr::array laid_out = upload(download(turned), turned.shape());
  EXPECT_TRUE(all_close(cr::cumsum(turned, 0), download(cr::cumsum(laid_out, 0))));
  EXPECT_TRUE(all_close(cr::cumsum(turned), download(cr::cumsum(laid_out))));
}

TEST(Scan, StaysAccuratePastTheSignificand) {
  constexpr int size = 1 << 25;
  EXPECT_EQ(cr::cumsum(cr::ones({size}, cr::dtype::f32))(-1).item<float>(), size);
  EXPECT_NEAR(cr::cumsum(cr::full({1'000'000, 2}, 0.1F), 0)(-1, 1).item<float>(), 1e5, 0.05);
}

TEST(Scan, TypesAndTails) {
  const cr::array flags = cr::from_host({true, false, true, true}, {2, 2});
  EXPECT_EQ(launches_for(cr::cumsum(flags) - 1), 1);
  EXPECT_THAT((cr::cumsum(flags) - 1).to_host<std::int64_t>(), testing::ElementsAre(0, 0, 1, 2));
  const cr::expr i = cr::full({3}, std::complex<float>(0, 1));
  EXPECT_TRUE(all_close(cr::cumprod(i), complexes{{0, 1}, {-1, 0}, {0, -1}}, 0));
}

}  // namespace
