#include <complex>
#include <future>

#include "array/own_kernel.hpp"
#include "claret/program.hpp"
#include "support/support.hpp"

namespace {

using namespace support;
using cr::dtype;

const cr::program& kernels() {
  static const auto* const built = new cr::program(cr::program::from_source(R"(
    __kernel void axpy(float a, __global const float* x, __global float* y) {
      y[get_global_id(0)] += a * x[get_global_id(0)];
    }
    __kernel void guarded_axpy(float a, __global const float* x, __global float* y, LOOP_STATUS) {
      RETURN_IF_LOOP_ENDED();
      y[get_global_id(0)] += a * x[get_global_id(0)];
    }
    __kernel __attribute__((reqd_work_group_size(4, 1, 1)))
    void reverse(__global const float* x, __local float* tile, __global float* y, __global int* at) {
      tile[get_local_id(0)] = x[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      y[get_global_id(0)] = tile[3 - get_local_id(0)];
      at[get_global_id(0)] = get_group_id(0);
    })"));
  return *built;
}

const cr::ndrange four{.global = {4}, .local = {4}};

TEST(Launch, WritesInPlaceWhatNobodyShares) {
  const cr::kernel axpy = kernels().kernel("axpy");
  const cr::array x = upload({1, 2, 3, 4});
  cr::array y = upload({10, 20, 30, 40});
  const cr::counters cost = counted([&] { axpy(four, 2, x, cr::inout(y)); });
  EXPECT_EQ(cost.launches, 1);
  EXPECT_EQ(cost.allocations + cost.waits + cost.builds, 0);
  EXPECT_TRUE(all_close(y, {12, 24, 36, 48}));
}

TEST(Launch, KeepsArraysValues) {
  const cr::kernel axpy = kernels().kernel("axpy");
  const cr::array x = upload({1, 2, 3, 4});
  cr::array y = x;
  axpy(four, 10.0, x(cr::slice{{}, {}, -1}), cr::inout(y));
  EXPECT_TRUE(all_close(x, {1, 2, 3, 4}));
  EXPECT_TRUE(all_close(y, {41, 32, 23, 14}));
}

TEST(Launch, OneKernelServesManyThreads) {
  const cr::kernel axpy = kernels().kernel("axpy");
  const cr::array x = upload({1, 2, 3, 4});
  const auto add_up = [&](int factor) {
    cr::array y = upload({0, 0, 0, 0});
    for (int round = 0; round < 50; ++round) axpy(four, factor, x, cr::inout(y));
    return y;
  };
  std::vector<std::future<cr::array>> sums(8);
  for (int factor = 0; auto& sum : sums) sum = std::async(std::launch::async, add_up, factor++);
  for (double step = 0; auto& sum : sums) {
    EXPECT_TRUE(all_close(sum.get(), {step, 2 * step, 3 * step, 4 * step}));
    step += 50;
  }
}

TEST(Launch, SmallLocalMemoryAndSeveralResults) {
  const cr::kernel reverse = kernels().kernel("reverse");
  const auto step = [&](const cr::expr& x) {
    cr::array y;
    cr::array at;
    reverse({.global = {8}}, x + 1, cr::local_memory<float>(4), cr::out(y, {8}, dtype::f32),
            cr::out(at, {2, 4}, dtype::i32));
    return std::tuple(y, at);
  };
  const cr::array x = upload({0, 1, 2, 3, 4, 5, 6, 7});
  for (const auto& [y, at] : {step(x), cr::compile(step)(x)}) {
    EXPECT_TRUE(all_close(y, {4, 3, 2, 1, 8, 7, 6, 5}));
    EXPECT_EQ(at.to_host<int>(), (std::vector{0, 0, 0, 0, 1, 1, 1, 1}));
  }
}

TEST(Launch, InsideCompileTakesNewNumbersAndLeavesItsArguments) {
  const cr::kernel axpy = kernels().kernel("axpy");
  const auto f = cr::compile([&](const cr::expr& a, const cr::expr& x) {
    cr::array y = x;
    axpy(four, a, x, cr::inout(y));
    return y;
  });
  const cr::array x = upload({1, 2, 3, 4});
  const cr::array first = f(2.0, x);
  EXPECT_TRUE(all_close(f(-2.0, x), {-1, -2, -3, -4}));
  EXPECT_TRUE(all_close(first, {3, 6, 9, 12}));
  EXPECT_TRUE(all_close(x, {1, 2, 3, 4}));
}

TEST(Launch, InsideIterateStopsAtTheRightStep) {
  const cr::array x = upload({1, 2, 3, 4});
  const auto waits = [&](const char* name) {
    const cr::kernel axpy = kernels().kernel(name);
    const auto step = [&](cr::array y) {
      axpy(four, 1, x, cr::inout(y));
      return y;
    };
    cr::iterated<cr::array> end;
    const cr::counters cost = counted([&] {
      end = cr::iterate(upload({0, 0, 0, 0}), step, [](const cr::array& y) { return y(0) >= 21; });
    });
    EXPECT_EQ(end.steps, 21);
    EXPECT_TRUE(all_close(end, {21, 42, 63, 84}));
    return cost.waits;
  };
  EXPECT_EQ(waits("axpy"), 22);
  EXPECT_LE(waits("guarded_axpy"), 4);
}

TEST(Launch, OwnKernelsAreGenericAndBuiltOnce) {
  constexpr std::string_view source = R"(
    __kernel void ratio(__global const T* x, T1 a, __global T* y) {
      const int i = get_global_id(0);
      store_T(divide_T(conj_T(load_T(i, x)), a) * SCALE, i, y);
    })";
  const auto ratio = [&](const cr::array& x, const cr::scalar& a) {
    cr::array y;
    cr::detail::own_kernel(x.device(), source, "ratio", {{"T", x.dtype()}}, {{"SCALE", 3}})(
        {.global = {2}}, x, a, cr::out(y, x.shape(), x.dtype()));
    return y;
  };
  const cr::array z = cr::from_host<std::complex<float>>({{2, 4}, {0, -6}});
  EXPECT_TRUE(all_close(ratio(z, std::complex(0.0, 2.0)), complexes{{-6, -3}, {9, 0}}, 0));
  const cr::array h = cr::from_host({cr::half(2), cr::half(5)});
  EXPECT_EQ(ratio(h, 2).to_host<cr::half>()[1].bits, cr::half(7.5).bits);
  EXPECT_EQ(counted([&] { ratio(h, 4); }).builds, 0);
}

}  // namespace
