#include <algorithm>
#include <cmath>
#include <limits>

#include "claret/nn.hpp"
#include "support/support.hpp"

namespace {

using support::all_close;
using support::doubles;
using support::fails_with;
using support::random_values;
using support::upload;

cr::dims place_of(std::int64_t index, const cr::dims& shape) {
  cr::dims place = shape;
  for (int axis = shape.size() - 1; axis >= 0; index /= shape[axis--])
    place[axis] = index % shape[axis];
  return place;
}

cr::dims space_of(const cr::dims& shape) { return std::span(shape.begin() + 2, shape.end()); }

// The same stride, dilation and padding along every axis of NC... tensors.
struct conv_case {
  cr::dims input;
  cr::dims weights;
  std::int64_t stride = 1, dilation = 1, before = 0, after = 0, groups = 1;

  cr::window_options options(bool channels_last = false) const {
    return {stride, dilation, {{before, after}}, channels_last};
  }

  cr::dims output() const {
    cr::dims shape{input[0], weights[0]};
    for (int axis = 2; axis < input.size(); ++axis)
      shape.push_back(
          ((input[axis] + before + after - (weights[axis] - 1) * dilation - 1) / stride) + 1);
    return shape;
  }

  // Calls `visit(output, input, weight)` with the row-major indices of each term.
  template <class Visit>
  void for_each_term(const Visit& visit) const {
    const cr::dims shape = output();
    const std::int64_t taps = weights.product(2);
    for (std::int64_t index = 0; index < shape.product(); ++index) {
      const cr::dims at = place_of(index, shape);
      for (std::int64_t tap = 0; tap < taps; ++tap) {
        const cr::dims offsets = place_of(tap, space_of(weights));
        std::int64_t pixel = 0;
        bool inside = true;
        for (int axis = 2; axis < input.size(); ++axis) {
          const std::int64_t place = (at[axis] * stride) + (offsets[axis - 2] * dilation) - before;
          inside &= place >= 0 && place < input[axis];
          pixel = (pixel * input[axis]) + place;
        }
        const std::int64_t first =
            (at[0] * input[1]) + (at[1] / (weights[0] / groups) * weights[1]);
        for (std::int64_t c = 0; inside && c < weights[1]; ++c)
          visit(index, ((first + c) * input.product(2)) + pixel,
                (((at[1] * weights[1]) + c) * taps) + tap);
      }
    }
  }
};

void expect_right(const conv_case& test, bool channels_last, cr::dtype type = cr::dtype::f32,
                  cr::f16_arithmetic arithmetic = cr::f16_arithmetic::widened) {
  SCOPED_TRACE(to_string(test.input) + " * " + to_string(test.weights));
  const doubles x = random_values(test.input.product(), 1);
  const doubles w = random_values(test.weights.product(), 2);
  doubles expected(test.output().product(), 0.25);
  test.for_each_term([&](auto out, auto in, auto weight) { expected[out] += x[in] * w[weight]; });
  for (double& sum : expected) sum = std::max(sum, 0.0);

  const int axis = channels_last ? -1 : 1;
  const cr::array input = cr::copy(cr::moveaxis(upload(x, test.input, type), 1, axis));
  const cr::array weights = cr::pack_conv_weights(upload(w, test.weights, type));
  cr::array y;
  const cr::counters used = support::counted([&] {
    y = cr::relu(cr::conv(input, weights, test.options(channels_last), test.groups, arithmetic) +
                 0.25);
  });
  EXPECT_EQ(used.launches, 1);
  EXPECT_TRUE(all_close(cr::moveaxis(y, axis, 1), expected, type == cr::dtype::f32 ? 1e-5 : 2e-2));
}

TEST(Conv, SmallDepthwise) { expect_right({{2, 10, 5, 7}, {10, 1, 3, 3}, 2, 1, 1, 1, 10}, true); }
TEST(Conv, SmallDepthwiseOnPlanes) {
  expect_right({{2, 3, 19, 21}, {3, 1, 2, 3}, 1, 1, 1, 2, 3}, false);
}
TEST(Conv, SmallGroups) { expect_right({{1, 6, 5, 4}, {18, 3, 2, 3}, 1, 2, 2, 1, 2}, true); }

TEST(Conv, ManyChannelsGoThroughAProduct) {
  expect_right({{2, 16, 9, 7}, {101, 16, 3, 3}, 2, 1, 1, 0}, true);
  expect_right({{2, 9, 17}, {97, 9, 3}, 1, 2, 1, 2}, false);
}

TEST(Conv, StridesShareAProgramOnAGpu) {
  if (!cr::default_device().info().gpu_skeletons) GTEST_SKIP() << "not for this device";
  const auto source = [](std::int64_t side, std::int64_t stride) {
    const cr::array x = upload(doubles(side * side * 8), {1, side, side, 8});
    const cr::array weights = cr::pack_conv_weights(upload(doubles(1728), {24, 8, 3, 3}));
    return cr::explain(cr::conv(x, weights, {stride, 1, {{1, 1}}, true}));
  };
  EXPECT_EQ(source(6, 1), source(14, 2));
}

TEST(Conv, PackingTheWeightsChangesNoResultAndSparesALaunch) {
  const cr::array x = upload(random_values(19L * 21 * 3), {1, 3, 19, 21});
  const cr::array weights = upload(random_values(11L * 27), {11, 3, 3, 3});
  const cr::array packed = cr::pack_conv_weights(weights);
  cr::array result;
  EXPECT_EQ(support::counted([&] { result = cr::conv(x, packed); }).launches, 1);
  EXPECT_EQ(cr::array(cr::conv(x, weights)).to_host<float>(), result.to_host<float>());
}

TEST(Conv, TakesLongLinesAndWideWindows) {
  expect_right({{2, 12, 1009}, {19, 12, 3}, 2, 1, 3, 1}, true);
  expect_right({{1, 4, 7001}, {3, 4, 2}, 1, 6990, 1, 0}, true);
}

TEST(Conv, TakesOtherRanksOrdersAndTypes) {
  expect_right({{2, 3, 4, 5, 6}, {5, 3, 2, 3, 2}, 1, 1, 1, 0}, false);
  expect_right({{1, 16, 31}, {16, 1, 5}, 1, 1, 2, 2, 16}, true, cr::dtype::f16);
}

// In f16, 2048 + 1 is 2048. So small terms are lost next to a large one, but only within its run.
void expect_runs_in_f16(const cr::dims& weights_shape, std::int64_t groups) {
  const std::int64_t outputs = weights_shape[0];
  const std::int64_t terms = weights_shape.product(1);
  const std::int64_t places = 5;
  const cr::array x =
      cr::ones({1, weights_shape[2] + places - 1, groups * weights_shape[1]}, cr::dtype::f16);
  doubles w(outputs * terms, 1);
  for (std::int64_t output = 0; output < outputs; ++output) w[output * terms] = 2048;
  const cr::array weights = upload(w, weights_shape, cr::dtype::f16);
  const bool has_f16 = cr::default_device().info().has_extension("cl_khr_fp16");
  const cr::expr y =
      cr::conv(x, weights, {.channels_last = true}, groups, cr::f16_arithmetic::native);
  const auto exact = static_cast<double>(2047 + terms);
  for (const double sum : support::download(y)) {
    EXPECT_GE(sum, has_f16 ? exact - 32 : exact);
    EXPECT_LE(sum, has_f16 ? exact - 8 : exact);
  }
}

TEST(Conv, NativeArithmeticSumsShortRunsInF16) {
  expect_runs_in_f16({96, 27, 3}, 1);
  expect_runs_in_f16({4, 3, 27}, 1);
  expect_runs_in_f16({4, 1, 81}, 4);
}

TEST(Conv, SweepOverGeometries) {
  if (std::getenv("CLARET_SWEEP") == nullptr) GTEST_SKIP() << "set CLARET_SWEEP=1";
  for (unsigned seed = 0; seed < 40; ++seed) {
    const doubles dice = random_values(12, seed, 0, 1000);
    const auto roll = [&](int die, int sides) {
      return static_cast<std::int64_t>(dice[die]) % sides;
    };
    const std::int64_t groups = std::array{1, 1, 3, 8}.at(roll(0, 4));
    const std::int64_t inputs = std::array{1, 2, 8, 12}.at(roll(1, 4));
    const std::int64_t outputs = std::array{1, 7, 16, 100}.at(roll(2, 4));
    const conv_case test{{1 + roll(3, 2), groups * inputs, 5 + roll(4, 4), 7},
                         {groups * outputs, inputs, 1 + roll(5, 3), 1 + roll(6, 3)},
                         1 + roll(7, 2),
                         1 + roll(8, 2),
                         roll(9, 3),
                         roll(10, 3),
                         groups};
    expect_right(test, roll(11, 2) == 0);
    expect_right(test, roll(11, 2) == 0, cr::dtype::f16, cr::f16_arithmetic::native);
  }
}

TEST(Conv, TransposedIsTheAdjoint) {
  const conv_case test{{1, 6, 7, 9}, {4, 3, 3, 3}, 2, 1, 1, 1, 2};
  const doubles y = random_values(test.output().product(), 1);
  const doubles w = random_values(test.weights.product(), 2);
  doubles expected(test.input.product());
  test.for_each_term([&](auto out, auto in, auto weight) { expected[in] += y[out] * w[weight]; });
  const cr::expr x =
      cr::conv_transpose(upload(y, test.output()), upload(w, test.weights), test.options(), 2);
  EXPECT_EQ(x.shape(), test.input);
  EXPECT_TRUE(all_close(x, expected, 1e-5));
}

TEST(Conv, RefusesWhatDoesNotFit) {
  const cr::expr x = cr::zeros({1, 4, 5, 5}, cr::dtype::f32);
  const auto weights = [](const cr::dims& shape) { return cr::zeros(shape, cr::dtype::f32); };
  EXPECT_TRUE(fails_with([&] { cr::conv(x, weights({2, 3, 3, 3})); }, "do not suit 4 channels"));
  EXPECT_TRUE(fails_with([&] { cr::conv(x, weights({2, 4, 3})); }, "axes of space"));
  EXPECT_TRUE(fails_with([&] { cr::conv(x, weights({2, 4, 6, 1})); }, "does not fit"));
  EXPECT_TRUE(fails_with([&] { cr::conv(x, weights({2, 4, 3, 3}), {.strides = 0}); }, "stride 0"));
}

TEST(Pool, SmallWindowsLeaveOutThePadding) {
  const conv_case test{{2, 5, 9, 23}, {5, 1, 3, 3}, 2, 1, 1, 1, 5};
  const doubles x = random_values(test.input.product(), 1, -2, -1);
  const auto size = static_cast<std::size_t>(test.output().product());
  doubles largest(size, -std::numeric_limits<double>::infinity());
  doubles means(size);
  doubles counts(size);
  test.for_each_term([&](auto out, auto in, auto /*weight*/) {
    largest[out] = std::max(largest[out], x[in]);
    means[out] += (x[in] - means[out]) / ++counts[out];
  });
  const cr::array input = upload(x, test.input);
  EXPECT_TRUE(all_close(cr::max_pool(input, {3, 3}, {test.options()}), largest));
  EXPECT_TRUE(all_close(cr::average_pool(input, {3, 3}, {test.options()}), means, 1e-6));
  const cr::expr pixels =
      cr::average_pool(cr::moveaxis(input, 1, -1), {3, 3}, {test.options(true)});
  EXPECT_TRUE(all_close(cr::moveaxis(pixels, -1, 1), means, 1e-6));
}

TEST(Pool, CeilModeCountsThePaddingButNothingBeyond) {
  const cr::pool_options options{{.strides = 2, .padding = {{1, 1}}}, true, true};
  EXPECT_TRUE(all_close(cr::average_pool(upload({3, 6, 9, 12}, {1, 1, 4}), 3, options), {3, 9, 6}));
}

TEST(Resize, RepeatsOrInterpolates) {
  const cr::array x = upload({0, 4, 12}, {1, 3});
  EXPECT_TRUE(all_close(cr::resize(x, {1, 6}, cr::interpolation::nearest), {0, 0, 4, 4, 12, 12}));
  EXPECT_TRUE(all_close(cr::resize(x, {1, 6}), {0, 1, 3, 6, 10, 12}));
  EXPECT_TRUE(all_close(cr::resize(x, {1, 5}, cr::interpolation::linear, true), {0, 2, 4, 8, 12}));
}

TEST(Resize, SmallPlanesEqualOneAxisAfterTheOther) {
  const cr::array x = upload(random_values(2 * 5 * 7 * 3), {2, 5, 7, 3});
  const auto mode = cr::interpolation::cubic;
  const cr::array taller = cr::resize(x, {2, 9, 7, 3}, mode);
  const doubles expected = support::download(cr::resize(taller, {2, 9, 4, 3}, mode));
  EXPECT_TRUE(all_close(cr::resize(x, {2, 9, 4, 3}, mode), expected, 1e-5));
}

TEST(Normalize, UsesTheStatisticsOfGroupsOrGivenOnes) {
  const cr::array x = upload({1, 1, 3, 3, 0, 8, 0, 8}, {1, 4, 2});
  EXPECT_TRUE(all_close(cr::group_norm(x, 2, 0), doubles{-1, -1, 1, 1, -1, 1, -1, 1}, 1e-6));
  EXPECT_TRUE(all_close(cr::instance_norm(x), doubles{0, 0, 0, 0, -1, 1, -1, 1}, 1e-6));
  EXPECT_TRUE(all_close(cr::batch_norm(x, upload({1, 2, 0, 4}), upload({1, 4, 16, 4}), 0),
                        doubles{0, 0, 0.5, 0.5, 0, 2, -2, 2}, 1e-6));
}

}  // namespace
