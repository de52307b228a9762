#include <barrier>
#include <thread>

#include "support/support.hpp"

namespace {

using namespace support;

// The threads start together, so that they meet in every cache's first miss.
void in_threads(const std::function<void(int)>& work) {
  constexpr int count = 4;
  std::barrier start(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int number = 1; number <= count; ++number) {
    threads.emplace_back([&, number] {
      start.arrive_and_wait();
      for (int round = 0; round < 5; ++round) work(number);
    });
  }
}

TEST(Threads, ShareAnExpressionAndACompiledFunction) {
  const cr::expr lazy = upload({1, 2, 3}) * 2;
  const auto scale = cr::compile([](cr::expr v, cr::expr by) { return v * by; });
  in_threads([&](int number) {
    EXPECT_TRUE(all_close(scale(lazy, number), {2.0 * number, 4.0 * number, 6.0 * number}));
  });
}

TEST(Threads, AllocateAndLaunchKernelsOfTheirOwn) {
  constexpr std::array functions{cr::square, cr::negative, cr::ceil, cr::sign};
  constexpr std::array results{6.25, -2.5, 3.0, 1.0};
  in_threads([&](int number) {
    for (std::int64_t size = 1000; size < 200'000; size += size / 3) {
      const cr::array x = cr::full({size + number}, 2.5F, cr::dtype::f32);
      const cr::array y = functions[number - 1](x);
      EXPECT_EQ(y(-1).item<float>(), results[number - 1]);
    }
  });
}

TEST(Threads, UseDevicesOfTheirOwn) {
  const std::string same = std::to_string(cr::default_device().info().index);
  std::vector<cr::device> devices;
  while (devices.size() < 4) devices.push_back(cr::open_device(same));
  in_threads([&](int number) {
    cr::array x = cr::from_host({0.0F}, devices[number - 1]);
    for (int step = 0; step < 100; ++step) x += number;
    EXPECT_EQ(x.item<float>(), 100 * number);
  });
}

TEST(Threads, RunLoopsOfTheirOwnLengths) {
  in_threads([](int number) {
    const auto end = cr::iterate(
        upload({0}), [](const cr::array& count) { return count + 1; },
        [&](const cr::array& count) { return count >= 10 * number; });
    EXPECT_EQ(end.steps, 10 * number);
  });
}

TEST(Threads, ShareTablesOfTwiddles) {
  const doubles values = random_values(64);
  const cr::array x = upload(values);
  in_threads([&](int) { EXPECT_TRUE(all_close(cr::irfft(cr::rfft(x)), values, 1e-5)); });
}

TEST(Threads, ShareAMatrixAndASolver) {
  const cr::sparse_matrix a = cr::poisson({40}, cr::dtype::f32);
  const cr::solver solver(a, {.method = cr::solve_method::cg});
  in_threads([&](int number) {
    const doubles x(40, number);
    EXPECT_TRUE(all_close(solver.solve(cr::matmul(cr::transpose(a), upload(x))).x, x, 1e-3));
  });
}

}  // namespace
