#include <rapidcheck.h>

#include <cmath>
#include <numeric>

#include "claret/tensor_layout.hpp"
#include "support/support.hpp"

namespace {

using namespace support;
using cr::dtype;
using enum cr::channel_order;

doubles counting(std::int64_t count) {
  doubles values(count);
  for (std::int64_t index = 0; index < count; ++index) values[index] = 1.0 + (index % 113);
  return values;
}

// The storage of a tensor, with `spare` wherever the tensor has no element.
doubles stored(const doubles& tensor, const cr::dims& shape, const cr::tensor_layout& form,
               double spare = 0) {
  const std::int64_t channels = shape[1];
  const std::int64_t pixels = shape[2] * shape[3];
  const std::int64_t block =
      std::array<std::int64_t, 5>{1, channels, 4, 8, 16}.at(static_cast<int>(form.order));
  const std::int64_t plane = std::max(form.plane_stride, pixels * block);
  const std::int64_t batch = std::max(form.batch_stride, (channels + block - 1) / block * plane);
  doubles storage(form.offset + (shape[0] * batch), spare);
  for (std::int64_t index = 0; index < shape.product(); ++index) {
    const std::int64_t c = index / pixels % channels;
    storage[form.offset + (index / pixels / channels * batch) + (c / block * plane) +
            (index % pixels * block) + (c % block)] = tensor[index];
  }
  return storage;
}

testing::AssertionResult converts(const cr::dims& shape, const cr::tensor_layout& from,
                                  dtype from_type, const cr::tensor_layout& to, dtype to_type) {
  const doubles tensor = counting(shape.product());
  const cr::array source = upload(stored(tensor, shape, from, 127), from_type);
  cr::array result;
  const std::int64_t launches =
      counted([&] { result = cr::convert_layout(source, shape, from, to, to_type); }).launches;
  if (launches != 1) return testing::AssertionFailure() << launches << " launches";
  return all_close(result, stored(tensor, shape, to));
}

const cr::dims awkward{3, 9, 2, 5};

TEST(Layout, SmallRoundTripIsExactAndPadsWithZeros) {
  EXPECT_TRUE(converts(awkward, {nchw}, dtype::f32, {nchwc8}, dtype::f16));
  EXPECT_TRUE(converts(awkward, {nchwc8}, dtype::f16, {nchw}, dtype::f32));
}

TEST(Layout, ConvertsBetweenOrdersAndTypesInOneKernel) {
  EXPECT_TRUE(converts(awkward, {nhwc}, dtype::u8, {nchwc4}, dtype::f32));
  EXPECT_TRUE(converts(awkward, {nchwc16}, dtype::i8, {nhwc}, dtype::i32));
  EXPECT_TRUE(converts({2, 35, 7, 9}, {nchwc4}, dtype::f32, {nchwc16}, dtype::i16));
  EXPECT_TRUE(converts({2, 267, 9, 9}, {nhwc}, dtype::f16, {nchwc8}, dtype::f16));
  EXPECT_TRUE(converts({2, 32, 8, 8}, {nchwc8}, dtype::f16, {nchw}, dtype::f32));
  EXPECT_TRUE(converts({2, 32, 8, 8}, {nchw}, dtype::f32, {nchwc16}, dtype::i8));
  EXPECT_TRUE(converts({2, 35, 7, 9}, {nchwc8}, dtype::i8, {nchw}, dtype::f32));
}

TEST(Layout, HonoursStridesAndOffsets) {
  const cr::tensor_layout loose{nchwc4, 43, 150, 7};
  EXPECT_TRUE(converts(awkward, loose, dtype::f32, {nchw}, dtype::f32));
  EXPECT_TRUE(converts(awkward, {nchw, 12}, dtype::f32, loose, dtype::f32));
}

TEST(Layout, AnyTwoLayoutsAgree) {
  const auto any_layout = [](const cr::dims& shape) {
    const std::int64_t roomy = shape.product(1) + (16 * shape.product(2)) + *rc::gen::inRange(0, 9);
    cr::tensor_layout form{static_cast<cr::channel_order>(*rc::gen::inRange(0, 5))};
    if (*rc::gen::inRange(0, 3) == 0) form = {form.order, roomy, (shape[1] * roomy) + 3, roomy % 7};
    return form;
  };
  const auto any_type = [] {
    return *rc::gen::element(dtype::i8, dtype::f16, dtype::f32, dtype::i64);
  };
  EXPECT_TRUE(rc::check([&] {
    const cr::dims shape{*rc::gen::inRange(1, 4), *rc::gen::inRange(1, 40), *rc::gen::inRange(1, 9),
                         *rc::gen::inRange(1, 20)};
    RC_ASSERT(static_cast<bool>(
        converts(shape, any_layout(shape), any_type(), any_layout(shape), any_type())));
  }));
}

TEST(Layout, SpareLanesNeverEnterAReduction) {
  const doubles tensor = counting(awkward.product());
  const cr::array source = upload(stored(tensor, awkward, {nchwc8}, NAN));
  const cr::expr total = cr::sum(cr::unpack(source, awkward, {nchwc8}));
  EXPECT_EQ(total.item<double>(), std::reduce(tensor.begin(), tensor.end()));
}

TEST(Layout, ShapesAndEmptyTensors) {
  const cr::expr tensor = cr::zeros(awkward, dtype::f32);
  EXPECT_EQ(cr::pack(tensor, {nchwc8}).shape(), cr::dims(3, 2, 2, 5, 8));
  EXPECT_EQ(cr::pack(tensor, {nhwc}).shape(), cr::dims(3, 2, 5, 9));
  EXPECT_EQ(cr::pack(tensor, {nchw, 0, 100}).shape(), cr::dims(300));
  const cr::array nothing =
      cr::convert_layout(upload({}), {2, 0, 3, 3}, {nhwc}, {nchwc4}, dtype::f16);
  EXPECT_EQ(nothing.shape(), cr::dims(2, 0, 3, 3, 4));
}

TEST(Layout, RefusesWhatDoesNotFit) {
  const cr::expr storage = cr::zeros({479}, dtype::f32);
  EXPECT_TRUE(fails_with([&] { cr::unpack(storage, awkward, {nchwc8}); }, "takes 480 elements"));
  EXPECT_TRUE(
      fails_with([&] { cr::unpack(storage, awkward, {nchwc4, 39}); }, "plane stride is 39"));
  EXPECT_TRUE(fails_with([&] { cr::unpack(storage, awkward, {nchw, 0, 0, -1}); }, "offset -1"));
  EXPECT_TRUE(fails_with([&] { cr::pack(storage, {nhwc}); }, "(479,) is not (N, C, H, W)"));
  EXPECT_TRUE(fails_with([&] { cr::dequantize(storage, {}); }, "not f32 with f32"));
  EXPECT_TRUE(fails_with(
      [&] { cr::quantize(cr::zeros(awkward, dtype::f32), {.scale = storage}, dtype::i8); },
      "do not match axis 1"));
}

TEST(Quantization, DequantisesEachChannelWhileUnpacking) {
  const cr::array q = upload({-128, 127, 9, 9, 0, 5, 9, 9}, dtype::i8);
  const cr::quantization by{upload({0.5, 2}), upload({2, -3}, dtype::i8)};
  const cr::expr x = cr::convert_layout(q, {1, 2, 1, 2}, {nchwc4}, {nchw}, dtype::f32, by);
  EXPECT_EQ(launches_for(x), 1);
  EXPECT_TRUE(all_close(x, {-65, -1, 260, 16}));
}

TEST(Quantization, RoundsToEvenAndSaturates) {
  const cr::array x = upload({1, 3, -1, 1e30, -INFINITY, NAN});
  const cr::quantization by{.scale = 2, .zero_point = 10};
  EXPECT_EQ(cr::quantize(x, by, dtype::u8).to_host<std::uint8_t>(),
            (std::vector<std::uint8_t>{10, 12, 10, 255, 0, 10}));
  EXPECT_EQ(cr::quantize(x, by, dtype::i32).to_host<int>(),
            (std::vector{10, 12, 10, INT32_MAX, INT32_MIN, 10}));
}

}  // namespace
