#include <rapidcheck.h>

#include "fft/reference.hpp"

namespace {

using cr::dtype;
using reference::matches;
using reference::values;
using support::fails_with;

bool on_gpu() { return cr::default_device().info().gpu_skeletons; }

// Evaluates `actual`, which must take `launches` kernels and no wait, and compares it.
testing::AssertionResult takes(std::int64_t launches, const cr::expr& actual,
                               const values& expected) {
  cr::array result;
  const cr::counters moved = support::counted([&] { result = actual; });
  if (moved.launches != launches || moved.waits != 0) {
    return testing::AssertionFailure()
           << moved.launches << " launches, " << moved.waits << " waits";
  }
  return matches(result, expected);
}

TEST(Fft, SmallRowsOfMixedRadix) {
  const values x = values::random({19, 360}, dtype::c64);
  EXPECT_TRUE(takes(1, cr::fft(x.upload()), fft(x, 1)));
}

TEST(Fft, SmallRealRowsOfTwiceAPrime) {
  const values x = values::random({11, 74}, dtype::c64);
  EXPECT_TRUE(takes(1, cr::irfft(x.upload()), irfft(x, 1, 146)));
}

TEST(Fft, SmallRealRowsOfEvenLength) {
  const values x = values::random({11, 200}, dtype::f32);
  EXPECT_TRUE(takes(1, cr::rfft(x.upload()), rfft(x, 1)));
}

TEST(Fft, SmallFilterIsOneKernel) {
  const values x = values::random({11, 128}, dtype::c64);
  const values h = values::random({128}, dtype::c64, 2);
  EXPECT_TRUE(takes(1, cr::ifft(cr::fft(x.upload()) * h.upload()), ifft(fft(x, 1) * h, 1)));
}

TEST(Fft, SmallRealFilterIsOneKernel) {
  const values x = values::random({11, 45}, dtype::f32);
  const values window = values::random({45}, dtype::f32, 2);
  const values h = values::random({25}, dtype::c64, 3);
  const cr::expr spectrum = cr::rfft(x.upload() * window.upload(), 48);
  const values expected = rfft((x * window).resized(1, 48), 1);
  cr::array kept;
  cr::array filtered;
  const cr::expr back = cr::irfft(spectrum * h.upload());
  EXPECT_EQ(support::counted([&] { std::tie(kept, filtered) = cr::eval(spectrum, back); }).launches,
            1);
  EXPECT_TRUE(matches(kept, expected));
  EXPECT_TRUE(matches(filtered, irfft(expected * h, 1, 48)));
}

TEST(Fft, ThreeShortTransformsAreOneKernel) {
  const values x = values::random({9, 3}, dtype::c64);
  EXPECT_TRUE(takes(1, cr::fft(cr::fft(cr::fft(x.upload()))), fft(fft(fft(x, 1), 1), 1)));
}

TEST(Fft, SmallMiddleAxis) {
  const values x = values::random({3, 35, 21}, dtype::c64);
  EXPECT_TRUE(takes(1, cr::fft(x.upload(), {}, 1), fft(x, 1)));
}

// These all pad to one length, and so share one kernel.
TEST(Fft, BluesteinIsOneKernel) {
  EXPECT_TRUE(rc::check([] {
    const int n = *rc::gen::element(118, 122, 123);
    const values x = values::random({*rc::gen::inRange(2, 40), n}, dtype::c64, n);
    RC_ASSERT(static_cast<bool>(takes(1, cr::fft(x.upload()), fft(x, 1))));
  }));
}

TEST(Fft, FilterOfLongRowsSharesItsMiddleKernel) {
  const values x = values::random({2, 40000}, dtype::c64);
  const values h = values::random({40000}, dtype::c64, 2);
  EXPECT_TRUE(takes(3, cr::ifft(cr::fft(x.upload()) * h.upload()), ifft(fft(x, 1) * h, 1)));
}

TEST(Fft, LargePrimeInDoublePrecision) {
  SKIP_WITHOUT_F64();
  const values x = values::random({30011}, dtype::c128);
  EXPECT_TRUE(matches(cr::fft(x.upload()), fft(x, 0)));
}

TEST(Fft, LongPrimeRowsTakeThreeKernelsOnAGpu) {
  if (!on_gpu()) GTEST_SKIP() << "not for this device";
  const values x = values::random({2, 30011}, dtype::c64);
  EXPECT_TRUE(takes(3, cr::ifft(x.upload()), ifft(x, 1)));
}

TEST(Fft, RealRowsWhoseHalfHasNoKernel) {
  const values x = values::random({3, 236}, dtype::f32);
  const values half = values::random({3, 119}, dtype::c64);
  EXPECT_TRUE(matches(cr::rfft(x.upload()), rfft(x, 1)));
  EXPECT_TRUE(matches(cr::irfft(half.upload()), irfft(half, 1, 236)));
}

TEST(Fft, LongRealRows) {
  const values x = values::random({2, 270'000}, dtype::f32);
  const values half = values::random({2, 135'001}, dtype::c64);
  EXPECT_TRUE(takes(on_gpu() ? 2 : 3, cr::rfft(x.upload()), rfft(x, 1)));
  EXPECT_TRUE(takes(2, cr::irfft(half.upload()), irfft(half, 1, 270'000)));
}

TEST(Fft, LongRealRowsOfOddLengthArePadded) {
  if (!on_gpu()) GTEST_SKIP() << "a CPU transforms them as complex rows";
  constexpr std::int64_t n = 50'625;
  const values x = values::random({2, 40'001}, dtype::f32);
  const values half = values::random({2, 20'001}, dtype::c64);
  EXPECT_TRUE(takes(2, cr::rfft(x.upload(), n), rfft(x.resized(1, n), 1)));
  EXPECT_TRUE(takes(2, cr::irfft(half.upload(), n), irfft(half, 1, n)));
}

// These take two steps in 48 KiB of local memory, and share their middle kernel.
TEST(Fft, SmallFilterOfRealColumns) {
  const values x = values::random({3200, 2}, dtype::f32);
  const values h = values::random({1601, 2}, dtype::c64, 2);
  const cr::expr filtered = cr::irfft(cr::rfft(x.upload(), {}, 0) * h.upload(), {}, 0);
  EXPECT_TRUE(matches(filtered, irfft(rfft(x, 0) * h, 0, 3200)));
  EXPECT_LE(support::launches_for(filtered), 3);
}

TEST(Fft, RealMatricesWithOddSides) {
  const values x = values::random({5, 9}, dtype::f32);
  const values h = values::random({5, 5}, dtype::c64, 2);
  EXPECT_TRUE(takes(3, cr::irfft2(cr::rfft2(x.upload()) * h.upload(), {5, 9}),
                    irfft(ifft(fft(rfft(x, 1), 0) * h, 0), 1, 9)));
}

// A GPU leaves gaps between the rows of 129 frequencies.
TEST(Fft, SmallRealMatricesWithWideRows) {
  const values half = values::random({2, 3, 129}, dtype::c64);
  EXPECT_TRUE(takes(2, cr::irfft2(half.upload()), irfft(ifft(half, 1), 2, 256)));
}

TEST(Fft, ViewsAndMagnitudesNeedNoKernelOfTheirOwn) {
  const values x = values::random({12, 30}, dtype::c64);
  values expected = fft(x.resized(0, 10), 0);
  for (reference::number& z : expected.elements) z = std::abs(z);
  expected.type = dtype::f32;
  EXPECT_TRUE(takes(1, cr::transpose(cr::abs(cr::fft(cr::transpose(x.upload()), 10))), expected));
}

TEST(Fft, Normalisations) {
  const values x = values::random({3, 4}, dtype::c64);
  const cr::array a = x.upload();
  EXPECT_TRUE(matches(cr::fft(a, {}, -1, cr::fft_norm::ortho), fft(x, 1) * 0.5L));
  EXPECT_TRUE(matches(cr::fft(a, {}, -1, cr::fft_norm::forward), fft(x, 1) * 0.25L));
  EXPECT_TRUE(matches(cr::ifft(a, {}, -1, cr::fft_norm::forward), ifft(x, 1) * 4));
}

TEST(Fft, ShapesAndTypesFollowNumPy) {
  const cr::expr a = cr::zeros({4, 6, 9}, dtype::f16);
  EXPECT_EQ(cr::fft(a).dtype(), dtype::c64);
  EXPECT_EQ(cr::irfft(a).dtype(), dtype::f32);
  EXPECT_EQ(cr::fft(cr::arange(4)).dtype(), support::has_f64() ? dtype::c128 : dtype::c64);
  EXPECT_EQ(cr::rfftn(a).shape(), cr::dims(4, 6, 5));
  EXPECT_EQ(cr::irfftn(a).shape(), cr::dims(4, 6, 16));
  EXPECT_EQ(cr::ifftn(a, {3, 12}).shape(), cr::dims(4, 3, 12));
  EXPECT_EQ(cr::rfft2(a, {}, {2, 0}).shape(), cr::dims(3, 6, 9));
  EXPECT_EQ(cr::array(cr::rfft(cr::zeros({0, 8}))).shape(), cr::dims(0, 5));
  EXPECT_EQ(cr::next_fast_len(1009), 1024);
}

TEST(Fft, LengthOneChangesNothing) {
  const values x = values::random({3, 1}, dtype::c64);
  EXPECT_TRUE(takes(0, cr::ifft(x.upload()), x));
}

TEST(Fft, ShiftsAndFrequencies) {
  const cr::array odd = cr::fftfreq(5, 0.1);
  EXPECT_TRUE(support::all_close(odd, support::doubles{0, 2, 4, -4, -2}, 1e-6));
  EXPECT_TRUE(support::all_close(cr::fftfreq(4), {0, 0.25, -0.5, -0.25}));
  EXPECT_TRUE(support::all_close(cr::rfftfreq(4), {0, 0.25, 0.5}));
  EXPECT_TRUE(support::all_close(cr::fftshift(odd), support::doubles{-4, -2, 0, 2, 4}, 1e-6));
  EXPECT_TRUE(support::all_close(cr::ifftshift(odd), support::doubles{4, -4, -2, 0, 2}, 1e-6));
}

TEST(Fft, AWarmCallBuildsAndAllocatesNothing) {
  const cr::array x = values::random({19, 360}, dtype::c64).upload();
  cr::array y = cr::fft(x);
  const cr::counters moved = support::counted([&] { y = cr::fft(x); });
  EXPECT_EQ(moved.builds + moved.allocations + moved.waits, 0);
}

TEST(Fft, TablesDoNotKeepTheirDeviceAlive) {
  std::weak_ptr<cr::detail::device_state> state;
  {
    const cr::device other = cr::open_device(cr::default_device().name());
    state = other.state();
    EXPECT_EQ(cr::fft(cr::zeros({1009}, dtype::c64, other)).device(), other);
  }
  EXPECT_TRUE(state.expired());
}

TEST(Fft, RefusesBadArguments) {
  const cr::expr a = cr::zeros({4, 1}, dtype::c64);
  EXPECT_TRUE(fails_with([&] { cr::fft(a, 0); }, "fft: the length is 0"));
  EXPECT_TRUE(fails_with([&] { cr::irfft(a); }, "irfft: the length is 0"));
  EXPECT_TRUE(fails_with([&] { cr::fft(a, 1L << 40); }, "must be from 1 to"));
  EXPECT_TRUE(fails_with([&] { cr::fft(a, 100000007); }, "has a large prime factor"));
  EXPECT_TRUE(fails_with([&] { cr::ifft(a, {}, 2); }, "ifft: the shape (4, 1) has no axis 2"));
  EXPECT_TRUE(fails_with([&] { cr::fft(1.0); }, "has no axis"));
  EXPECT_TRUE(fails_with([&] { cr::rfft(a); }, "rfft is not defined for c64"));
  EXPECT_TRUE(fails_with([&] { cr::fft2(a, {}, {1, -1}); }, "repeat"));
  EXPECT_TRUE(fails_with([&] { cr::fft2(a, {8}); }, "do not match the axes"));
  EXPECT_TRUE(fails_with([&] { cr::fftfreq(4, 0); }, "spacing"));
}

}  // namespace
