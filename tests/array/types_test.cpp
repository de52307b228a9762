#include "array/types.hpp"

#include <bit>
#include <cmath>

namespace {

using namespace support;
using enum cr::dtype;

// Numbers that every type holds, or to which the conversion is defined, as in NumPy.
TEST(Types, EveryTypeConvertsToEveryOther) {
  const doubles values{0, 1, 2.75, 100, 127, 0.5, 3, 0, 64, 17.25, 5, 6, 7, 8, 9, 10, 11};
  const cr::array source = upload(values);
  const auto converted = [](doubles numbers, cr::dtype type) {
    for (double& number : numbers) {
      if (!cr::is_inexact(type))
        number = type == boolean ? (number != 0 ? 1 : 0) : std::trunc(number);
    }
    return numbers;
  };
  std::vector<cr::expr> typed;
  for (const cr::dtype type : device_types()) typed.push_back(cr::astype(source, type));
  batch cases;
  for (const cr::array& from : cr::eval(typed)) {
    for (const cr::dtype to : device_types()) {
      cases.add(cr::astype(from, to), [=](const cr::array& result) {
        EXPECT_EQ(result.dtype(), to);
        const doubles expected = converted(converted(values, from.dtype()), to);
        EXPECT_TRUE(all_close(result, complexes(expected.begin(), expected.end()), 0))
            << from.dtype() << " to " << to;
      });
    }
  }
}

TEST(Types, EveryHalfLoadsExactlyAndStoresToTheNearestEven) {
  std::vector<cr::half> halves(65536 + 3);
  doubles expected;
  std::vector<float> between;
  for (std::size_t bits = 0; bits < halves.size(); ++bits) {
    halves[bits].bits = static_cast<std::uint16_t>(bits);
    expected.push_back(static_cast<float>(halves[bits]));
    between.push_back(
        static_cast<float>(expected.back() + (bits > 0 ? expected[bits - 1] : 65520 * 2)) / 2);
  }
  EXPECT_TRUE(all_close(cr::from_host(halves), expected));
  std::ranges::transform(between, expected.begin(),
                         [](float number) { return static_cast<float>(cr::half(number)); });
  EXPECT_TRUE(all_close(cr::astype(cr::from_host(between), f16), expected));
}

// As floats, these would be exactly halfway.
TEST(Types, DoublesRoundToHalvesOnce) {
  if (!has_f64()) GTEST_SKIP() << "the device has no f64";
  doubles given{1e300, -1e-300, NAN};
  doubles expected{INFINITY, -0.0, NAN};
  const auto value_of = [](int bits) -> double {
    return static_cast<float>(std::bit_cast<cr::half>(static_cast<std::uint16_t>(bits)));
  };
  for (int bits = 0; bits < 0x7bff; bits += 7) {
    const double halfway = (value_of(bits) + value_of(bits + 1)) / 2;
    given.insert(given.end(), {std::nextafter(halfway, 0), -std::nextafter(halfway, 1e9), halfway});
    expected.insert(expected.end(),
                    {value_of(bits), -value_of(bits + 1), value_of(bits + (bits % 2))});
  }
  EXPECT_TRUE(all_close(cr::astype(cr::from_host(given), f16), expected, 0));
}

TEST(Types, ResultsHaveNumPysTypes) {
  const auto of = [](cr::dtype type) { return cr::zeros({2}, type); };
  const cr::dtype wide = has_f64() ? f64 : f32;
  const std::vector<std::pair<cr::expr, cr::dtype>> cases{{of(u8) + of(i8), i16},
                                                          {of(i16) + of(f16), f32},
                                                          {of(i32) + of(f32), wide},
                                                          {of(u64) + of(i64), wide},
                                                          {of(u8) + 200, u8},
                                                          {of(boolean) + 1, i64},
                                                          {of(i8) * 0.5, wide},
                                                          {of(f16) * 0.5, f16},
                                                          {of(f32) * std::complex(0.0, 1.0), c64},
                                                          {of(i8) / of(i8), wide},
                                                          {cr::sqrt(of(u8)), f16},
                                                          {cr::sin(of(i16)), f32},
                                                          {cr::abs(of(c64)), f32},
                                                          {cr::angle(of(c64)), f32},
                                                          {cr::floor(of(i32)), i32},
                                                          {of(boolean) << of(boolean), i8},
                                                          {cr::power(of(i8), 2), i8},
                                                          {cr::power(of(i8), 2.0), wide},
                                                          {cr::power(of(boolean), 2), i64},
                                                          {cr::isnan(of(c64)), boolean},
                                                          {cr::clip(of(f16), 0, 6), f16},
                                                          {cr::leaky_relu(of(f16)), f16}};
  for (std::size_t k = 0; k < cases.size(); ++k)
    EXPECT_EQ(cases[k].first.dtype(), cases[k].second) << "case " << k;
}

TEST(Types, WhatATypeLacksIsRefusedAtOnce) {
  cr::array bytes = cr::from_host<std::uint8_t>({1, 2});
  EXPECT_TRUE(fails_with([&] { cr::floor(cr::zeros({2}, c64)); }, "floor is not defined for c64"));
  EXPECT_TRUE(fails_with([&] { upload({1}) << 1; }, "left_shift is not defined for f32"));
  EXPECT_TRUE(fails_with([&] { -(bytes > 0); }, "negative is not defined for boolean"));
  EXPECT_TRUE(fails_with([&] { bytes + 256; }, "the number 256 does not fit u8"));
  EXPECT_TRUE(fails_with([&] { cr::power(cr::arange(3), -1); }, "negative power"));
  EXPECT_TRUE(fails_with([&] { bytes /= 2; }, "does not fit an array of u8"));
  EXPECT_TRUE(fails_with([&] { bytes.add_at({0}, 0.5); }, "does not fit an array of u8"));
}

TEST(Types, FloatsReachTheHostAsDoublesOnAnyDevice) {
  const cr::array x = cr::from_host({0.1F, -3e38F, 2.5F});
  EXPECT_THAT(x.to_host<double>(), testing::ElementsAre(0.1F, -3e38F, 2.5));
  EXPECT_THAT(cr::complex(x(2), x(0)).to_host<std::complex<double>>(),
              testing::ElementsAre(std::complex<double>(2.5, 0.1F)));
}

}  // namespace
