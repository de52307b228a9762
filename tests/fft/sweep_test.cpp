#include <cmath>
#include <iostream>
#include <random>
#include <sstream>

#include "fft/reference.hpp"
#include "runtime/environment.hpp"

namespace {

using reference::matches;
using reference::values;

// These take hours on one CPU core, nearly all of it to build kernels. With CLARET_SWEEP_PART set
// to "FIRST STEP", a process does cases FIRST, FIRST + STEP and so on.
class FftSweep : public testing::TestWithParam<cr::dtype> {
 protected:
  void SetUp() override {
    if (cr::detail::environment("CLARET_SWEEP") != "1") GTEST_SKIP() << "CLARET_SWEEP is not 1";
    if (GetParam() == cr::dtype::c128) {
      SKIP_WITHOUT_F64();
    }
  }

  static void for_cases(int count, const std::function<cr::dims(int)>& shape_of, int axes) {
    int first = 1;
    int step = 1;
    std::istringstream(cr::detail::environment("CLARET_SWEEP_PART")) >> first >> step;
    for (int number = first; number <= count; number += step) {
      const cr::dims shape = shape_of(number);
      check(shape, axes);
      std::cout << "case " << number << ": " << GetParam() << shape << ", worst error so far "
                << reference::worst_error() << '\n'
                << std::flush;
    }
  }

  // All four transforms of a matrix, along its last `axes` axes.
  static void check(const cr::dims& shape, int axes) {
    const cr::dims lengths = axes == 2 ? shape : cr::dims{shape[1]};
    const auto down = [&](const auto& transform, const values& x) {
      return axes == 2 ? transform(x, 0) : x;
    };
    const values z = values::random(shape, GetParam());
    const values x = values::random(shape, cr::real_type(GetParam()));
    const values half = z.resized(1, (shape[1] / 2) + 1);
    const cr::array on_device = z.upload();
    EXPECT_TRUE(matches(cr::fftn(on_device, lengths), down(reference::fft, fft(z, 1))));
    EXPECT_TRUE(matches(cr::ifftn(on_device, lengths), down(reference::ifft, ifft(z, 1))));
    EXPECT_TRUE(matches(cr::rfftn(x.upload(), lengths), down(reference::fft, rfft(x, 1))));
    EXPECT_TRUE(matches(cr::irfftn(half.upload(), lengths),
                        irfft(down(reference::ifft, half), 1, shape[1])));
  }
};

TEST_P(FftSweep, EveryLengthTo2048) {
  for_cases(2048, [](int n) { return cr::dims{11, n}; }, 1);
}

// Even cases are any length, and so mostly have a large prime factor. Odd ones have none.
TEST_P(FftSweep, SampleOfLongLengths) {
  const auto shape_of = [](int number) {
    constexpr std::array<std::int64_t, 3> fixed{1 << 22, 4194301, 1 << 20};
    if (number <= std::ssize(fixed)) return cr::dims{1, fixed[number - 1]};
    std::mt19937 generator(number);
    const auto bound = std::lround(std::exp2(11 + (11 * std::ldexp(generator(), -32))));
    constexpr std::array factors{2, 2, 2, 2, 3, 3, 5, 7, 11, 13};
    std::int64_t smooth = 1;
    while (smooth * 13 <= bound) smooth *= factors[generator() % factors.size()];
    return cr::dims{bound < 100000 ? 3 : 1, number % 2 == 0 ? bound : smooth};
  };
  for_cases(48, shape_of, 1);
}

TEST_P(FftSweep, MatricesWithOddAndPrimeSides) {
  constexpr std::array sides{3, 15, 37, 83, 127, 243, 509, 1001, 1009, 2039, 4096};
  const auto shape_of = [&](int number) {
    return cr::dims{sides[number % sides.size()],
                    sides[(number + (number / 11 * 3)) * 5 % sides.size()]};
  };
  for_cases(22, shape_of, 2);
}

INSTANTIATE_TEST_SUITE_P(Precisions, FftSweep, testing::Values(cr::dtype::c64, cr::dtype::c128),
                         testing::PrintToStringParamName());

}  // namespace
