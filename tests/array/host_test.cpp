#include <cmath>
#include <numeric>
#include <thread>

#include "array/types.hpp"
#include "claret/eigen.hpp"
#include "claret/host_buffer.hpp"

namespace {

using namespace support;
using enum cr::dtype;

// The expected texts are NumPy's.
TEST(Printing, FollowsNumPy) {
  const auto printed = [](const cr::expr& values) {
    return (std::ostringstream() << values).str();
  };
  EXPECT_EQ(printed(upload({1, -2.5, 0.1, NAN}, {2, 2})), "[[ 1.  -2.5]\n [ 0.1  nan]]");
  EXPECT_EQ(printed(upload({1e-5, 1250})), "[1.00e-05 1.25e+03]");
  EXPECT_EQ(printed(cr::from_host({cr::half(8.94e-7), cr::half(1.13e-6)})), "[8.94e-07 1.13e-06]");
  EXPECT_EQ(printed(cr::from_host({true, false})), "[ True False]");
  EXPECT_EQ(printed(cr::from_host<std::int64_t>({1, -20}, {2, 1, 1})), "[[[  1]]\n\n [[-20]]]");
  EXPECT_EQ(printed(cr::from_host<std::complex<float>>({{1, 2}, {0.5, -3.25}})),
            "[1. +2.j   0.5-3.25j]");
  EXPECT_EQ(printed(cr::arange(2000)), "[   0    1    2 ... 1997 1998 1999]");
  EXPECT_EQ(printed(upload(doubles(26, 1))),
            "[1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1. 1.\n 1. 1.]");
  EXPECT_EQ(printed(upload({3})(0)), "3.0");
  EXPECT_EQ(printed(upload({}, {0, 3})), "[]");
}

TEST(Eigen, CopiesBothWays) {
  const Eigen::MatrixXf matrix{{1, 2, 3}, {4, 5, 6}};
  const cr::array a = cr::from_eigen(matrix);
  EXPECT_EQ(a.shape(), cr::dims(2, 3));
  EXPECT_TRUE(all_close(a, doubles{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(cr::from_eigen(matrix.col(1).array() * 2).shape(), cr::dims(2));
  EXPECT_TRUE(cr::to_eigen<Eigen::MatrixXf>(a) == matrix);
  EXPECT_TRUE(cr::to_eigen<Eigen::RowVector3f>(a(1)) == matrix.row(1));
  EXPECT_TRUE(
      fails_with([&] { cr::to_eigen<Eigen::VectorXf>(a); }, "the shape (2, 3) does not suit"));
}

TEST(HostBuffer, OnlyReadingItWaits) {
  cr::host_buffer pinned({3, 1001}, f32);
  const std::span<float> values = pinned.values<float>();
  std::ranges::iota(values, 0);
  EXPECT_EQ(counted([&] { pinned.download(pinned.upload() * 2); }).waits, 0);
  EXPECT_EQ(counted([&] { pinned.values<float>(); }).waits, 1);
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(values[i], 2 * i);
  EXPECT_TRUE(fails_with([&] { pinned.values<int>(); }, "holds f32, not i32"));
  EXPECT_TRUE(fails_with([&] { pinned.download(upload({1})); }, "cannot take the shape (1,)"));
  EXPECT_EQ(cr::host_buffer({0}, f32).upload().size(), 0);
}

TEST(DeviceScalars, NeedNoWait) {
  cr::array a = upload({1, 2});
  cr::array b = upload({3, 4});
  cr::array alpha = upload({2}, cr::dims());
  cr::array beta = upload({4}, cr::dims());
  const cr::counters moved = counted([&] {
    cr::swap(alpha, beta);
    cr::swap(a, b);
    a = alpha * b + a / beta;
  });
  EXPECT_EQ(moved.launches, 1);
  EXPECT_EQ(moved.waits, 0);
  EXPECT_TRUE(all_close(a, doubles{5.5, 10}));
}

TEST(Threads, EachChangesItsOwnCopyOfASharedArray) {
  const cr::array shared = upload(doubles(1001, 1));
  std::vector<cr::array> copies(8, shared);
  {
    std::vector<std::jthread> threads;
    threads.reserve(copies.size());
    for (int number = 0; cr::array& own : copies) {
      threads.emplace_back([&, weight = number++] {
        for (int round = 0; round < 50; ++round) own += shared * weight;
        EXPECT_TRUE(all_close(own, doubles(1001, 1 + (50 * weight))));
      });
    }
  }
  EXPECT_TRUE(all_close(shared, doubles(1001, 1)));
}

}  // namespace
