#include "claret/image.hpp"

#include <numeric>

#include "claret/matmul.hpp"
#include "claret/opencl.hpp"
#include "claret/program.hpp"
#include "support/support.hpp"

namespace {

using namespace support;
using cr::dtype;

const cr::dims shape{3, 9, 2, 5};

doubles mapped(const std::function<double(int)>& element, std::int64_t count = shape.product()) {
  doubles values(count);
  for (int index = 0; index < count; ++index) values[index] = element(index);
  return values;
}

cr::array counting_image(dtype type = dtype::f32, const cr::dims& extents = shape) {
  return cr::to_image(upload(mapped(std::identity(), extents.product()), extents, type));
}

TEST(Image, SmallHasFourChannelsToAPixelAndZeroSpareLanes) {
  const cr::array image = cr::to_image(counting_image() + 1);
  std::vector<float> pixels(6UL * 15 * 4);
  const std::array<std::size_t, 3> origin{};
  const std::array<std::size_t, 3> region{15, 6, 1};
  ASSERT_EQ(
      clEnqueueReadImage(cr::queue_of(image.device()), cr::memory_of(image), CL_TRUE, origin.data(),
                         region.data(), 0, 0, pixels.data(), 0, nullptr, nullptr),
      CL_SUCCESS);
  for (int index = 0; index < std::ssize(pixels); ++index) {
    const int x = index / 4 % 15;
    const int y = index / 4 / 15;
    const int c = (x / 5 * 4) + (index % 4);
    EXPECT_EQ(pixels[index], c < 9 ? 1 + (y / 2 * 90) + (c * 10) + (y % 2 * 5) + (x % 5) : 0);
  }
}

TEST(Image, RoundTripsAtEveryRemainderOfChannels) {
  for (const auto& [channels, type] :
       {std::pair(2, dtype::f32), {4, dtype::f16}, {7, dtype::f16}}) {
    const cr::array image = counting_image(type, {2, channels, 3, 17});
    ASSERT_TRUE(cr::is_image(image));
    const cr::expr twice = cr::to_image(image * 2);
    EXPECT_EQ(launches_for(twice), 1);
    EXPECT_TRUE(all_close(twice, mapped([](int i) { return 2 * i; }, image.size())));
  }
}

TEST(Image, RoundsHalvesToNearest) {
  const cr::array x = cr::to_image(upload({2047}, {1, 1, 1, 1}, dtype::f16));
  EXPECT_EQ(cr::to_image(x + 4).item<float>(), 2052);
}

TEST(Image, IsReadByViewsReductionsAndProducts) {
  const cr::array image = counting_image();
  EXPECT_EQ(cr::sum(image + 1).item<double>(), 270 * 271 / 2);
  EXPECT_TRUE(all_close(image(2, cr::slice{8, 2, -3}, 1),
                        {265, 266, 267, 268, 269, 235, 236, 237, 238, 239}));
  const doubles row_sums = mapped([](int row) { return (100 * row) + 45; }, 27);
  const cr::expr rows = cr::reshape(image, {27, 10});
  EXPECT_TRUE(all_close(cr::sum(rows, 1), row_sums));
  EXPECT_TRUE(all_close(cr::matmul(rows, upload(doubles(10, 1))), row_sums));
}

TEST(Image, StaysAValue) {
  const cr::array image = counting_image();
  cr::array changed = image;
  changed.set({0}, -1);
  EXPECT_TRUE(all_close(changed, mapped([](int i) { return i < 90 ? -1 : i; })));
  EXPECT_TRUE(all_close(image, mapped(std::identity())));
}

TEST(Image, WorksInCompileAndIterateWithoutNewAllocations) {
  const auto next = [](const cr::expr& x) { return cr::to_image(x + 1); };
  const auto compiled = cr::compile(next);
  cr::array x = compiled(compiled(counting_image()));
  EXPECT_EQ(counted([&] { x = compiled(x); }).allocations, 0);
  EXPECT_TRUE(cr::is_image(x));
  const auto end = cr::iterate(x, next, [](const cr::array& now) { return now(0, 0, 0, 0) >= 8; });
  EXPECT_TRUE(all_close(end, mapped([](int i) { return i + 8; })));
}

TEST(Image, GoesInAndOutOfUserKernels) {
  const cr::kernel scale = cr::program::from_source(R"(
    __kernel void scale(__read_only image2d_t x, float4 by, __write_only image2d_t y) {
      const int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(y, at, by * read_imagef(x, at));
    })")
                               .kernel("scale");
  const auto run = [&](const cr::expr& x) {
    cr::array y;
    scale({.global = {15, 6}}, x, cr::float4{1, 2, 3, 4}, cr::out(y, shape, dtype::f32));
    return y;
  };
  const cr::array x = counting_image();
  const doubles expected = mapped([](int i) { return i * (1 + (i / 10 % 9 % 4)); });
  EXPECT_TRUE(all_close(run(x), expected));
  EXPECT_TRUE(all_close(cr::compile(run)(x), expected));
  EXPECT_TRUE(fails_with([&] { run(x + 1); }, "image2d_t x, needs an image"));
}

TEST(Image, IsABufferPastTheDevicesLimits) {
  const std::int64_t rows = cr::default_device().info().max_image_height + 1;
  const cr::array tall = counting_image(dtype::f32, {1, 1, rows, 1});
  EXPECT_FALSE(cr::is_image(tall));
  EXPECT_TRUE(all_close(tall, mapped(std::identity(), rows)));
  EXPECT_TRUE(
      fails_with([] { cr::to_image(cr::zeros(shape, dtype::i32)); }, "not i32 (3, 9, 2, 5)"));
}

}  // namespace
