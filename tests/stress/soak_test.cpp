#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <random>

#include "runtime/environment.hpp"
#include "stress/device_memory.hpp"
#include "support/support.hpp"

namespace {

using namespace support;
using cr::dtype;

// Each round draws new shapes, so plans, tables and buffers keep passing through their caches.
class workload {
 public:
  void run_round() {
    arrays();
    loops();
    transforms();
    dense();
    sparse();
    failures();
  }

 private:
  std::int64_t draw(std::int64_t least, std::int64_t most) {
    return std::uniform_int_distribution(least, most)(random_);
  }
  cr::array noise(const cr::dims& shape) {
    return cr::random::uniform(shape, draw(0, 1 << 30), dtype::f32);
  }
  static void expect_near(const cr::expr& actual, const cr::expr& expected) {
    EXPECT_LE(cr::norm(actual - expected).item<double>(), 1e-3 * cr::norm(expected).item<double>());
  }

  void arrays() {
    cr::array a = noise({draw(33, 400), draw(33, 400)});
    expect_near(cr::sum(cr::softmax(a)), cr::full({}, a.shape()[0], dtype::f32));
    expect_near(cr::sort(a)(cr::slice{}, -1), cr::max(a, 1));
    a.set({cr::slice{draw(0, 30)}}, 2);
    expect_near(cr::from_host(a.to_host<float>(), a.shape()), a);
    EXPECT_EQ(cr::flatnonzero(a == 2).size() % a.shape()[1], 0);

    const cr::array tensor = noise({1, 4, draw(33, 200), draw(33, 200)});
    expect_near(cr::array(cr::to_image(tensor)), tensor);
  }

  void loops() {
    const cr::array x = noise({draw(100, 20'000)});
    const auto end = cr::iterate(
        x, [&](const cr::array& v) { return twice_(v); },
        [](const cr::array& v) { return cr::max(v) > 1000; });
    expect_near(end, x * (1 << end.steps));
    expect_near(twice_(x), x + x);
  }

  // Each length has kernels of its own, so there are only a few.
  void transforms() {
    const cr::array x = noise({draw(33, 300), std::array{60, 64, 127, 1000}[draw(0, 3)]});
    expect_near(cr::ifft(cr::fft(x)), x);
  }

  void dense() {
    const std::int64_t n = draw(33, 100);
    const cr::array a = noise({n, n}) + n * cr::eye(n, dtype::f32);
    const cr::array x = noise({n, draw(33, 100)});
    expect_near(cr::solve(a, cr::matmul(a, x)), x);
  }

  void sparse() {
    const cr::sparse_matrix a = cr::poisson({draw(20, 60), draw(20, 60)}, dtype::f32);
    const cr::array b = cr::matmul(a, noise({a.rows()}));
    const auto kind = draw(0, 1) == 0 ? cr::preconditioner::jacobi : cr::preconditioner::amg;
    expect_near(cr::matmul(a, cr::solve(a, b, {.preconditioner = kind}).x), b);
  }

  void failures() {
    const cr::array x = noise({draw(100, 20'000)});
    EXPECT_THROW(x(cr::arange(x.size() + 1)).to_host<float>(), cr::input_error);
    EXPECT_THROW(cr::solve(cr::poisson({x.size()}, dtype::f32), x, {.max_iterations = 2}),
                 cr::not_converged);
  }

  std::mt19937 random_{1};
  std::function<cr::array(cr::expr)> twice_ = cr::compile([](cr::expr v) { return 2 * v; });
};

// In MiB.
struct footprint {
  double device = 0;
  double heap = 0;  // Without the buffers of a device that takes them from there.
  double resident = 0;
};

footprint present_footprint() {
  constexpr double mib = 1 << 20;
  cr::default_device().wait();
  const struct mallinfo2 heap = mallinfo2();
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  const auto device = static_cast<double>(device_bytes());
  const double shared = cr::default_device().info().shares_host_memory ? device : 0;
  return {device / mib, (static_cast<double>(heap.uordblks + heap.hblkhd) - shared) / mib,
          resident_pages * getpagesize() / mib};
}

// The largest footprint between the rounds that fit in `period`.
footprint peak_over(workload& work, std::chrono::duration<double> period) {
  const auto end = std::chrono::steady_clock::now() + period;
  footprint peak;
  int rounds = 0;
  for (; std::chrono::steady_clock::now() < end && !testing::Test::HasFailure(); ++rounds) {
    work.run_round();
    const footprint now = present_footprint();
    peak = {std::max(peak.device, now.device), std::max(peak.heap, now.heap),
            std::max(peak.resident, now.resident)};
  }
  std::cout << fmt::format(
                   "{} rounds: device {:.1f} MiB, heap {:.1f}, resident {:.1f}; {} builds\n",
                   rounds, peak.device, peak.heap, peak.resident,
                   cr::default_device().counters().builds)
            << std::flush;
  return peak;
}

TEST(Memory, StaysFlatOverChangingShapesSweep) {
  if (cr::detail::environment("CLARET_SWEEP").empty()) GTEST_SKIP() << "set CLARET_SWEEP=1";
  const std::string seconds = cr::detail::environment("CLARET_SOAK_SECONDS");
  const std::chrono::duration<double> sixth((seconds.empty() ? 1800 : std::stod(seconds)) / 6);

  // The caches have the first half to fill.
  workload work;
  std::array<footprint, 6> peaks;
  for (footprint& peak : peaks) peak = peak_over(work, sixth);
  const footprint& full = peaks[2];
  ASSERT_GT(full.device, 0);
  EXPECT_LE(peaks.back().device, 1.02 * full.device);
  EXPECT_LE(peaks.back().heap, 1.02 * full.heap);
  EXPECT_LE(peaks.back().resident, 1.05 * full.resident);
}

}  // namespace
