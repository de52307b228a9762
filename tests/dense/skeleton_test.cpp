#include <rapidcheck.h>

#include <cmath>
#include <fstream>

#include "claret/tune.hpp"
#include "dense/reference.hpp"
#include "dense/winners.hpp"
#include "runtime/environment.hpp"

namespace dense {
namespace {

using cr::dtype;
using cr::detail::shape_class;

constexpr std::array all_classes{shape_class::large, shape_class::medium, shape_class::small,
                                 shape_class::tall, shape_class::wide};

// Every tiling that the device could be given for `type`, on one skeleton.
std::vector<tiling> tilings_of(method way, dtype type) {
  if (way == method::direct) return {tiling{}};
  const cr::device& device = cr::default_device();
  std::vector<tiling> found;
  for (const shape_class shapes : all_classes) {
    for (const tiling& tile : candidates(device.info(), cr::real_type(type), shapes)) {
      if (tile.method == way && is_usable(*device.state(), cr::real_type(type), tile))
        found.push_back(tile);
    }
  }
  return found;
}

bool holds_on_random_products(method way, int cases) {
  const auto property = [way] {
    const auto pick = [](auto low, auto high) {
      return *rc::gen::resize(100, rc::gen::inRange(low, high));
    };
    std::vector types{dtype::f16, dtype::f32, dtype::c64, dtype::i8, dtype::i32, dtype::i64};
    if (support::has_f64()) types.insert(types.end(), {dtype::f64, dtype::c128});
    std::erase_if(types, [&](dtype type) { return tilings_of(way, type).empty(); });
    const std::int64_t unit = 1 << pick(0, 4);
    const auto extent = [&](std::int64_t most) {
      return unit * pick(std::int64_t{1}, most / unit);
    };
    product_case wanted{{pick(1, 3), extent(280), extent(280), extent(300) + unit},
                        types[pick(std::size_t{0}, types.size())],
                        static_cast<form>(pick(0, 4)),
                        static_cast<form>(pick(0, 4))};
    const std::vector<tiling> list = tilings_of(way, wanted.type);
    wanted.tile = list[pick(std::size_t{0}, list.size())];
    wanted.tile->slices = std::max(pick(-2, 4), 1);
    const testing::AssertionResult exact = multiplies(wanted);
    if (!exact) RC_FAIL(exact.message());
  };
  const rc::detail::TestParams parameters{.seed = 1, .maxSuccess = cases, .disableShrinking = true};
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  rc::detail::printResultMessage(result, std::cout);
  return result.is<rc::detail::SuccessResult>();
}

class Skeleton : public testing::TestWithParam<method> {  // NOLINT(readability-identifier-naming)
  void SetUp() override {
    if (tilings_of(GetParam(), dtype::f32).empty()) GTEST_SKIP() << "not for this device";
  }
};

TEST_P(Skeleton, IsExactOnRandomShapesViewsAndTypes) {
  const bool builds_quickly = cr::default_device().info().type == cr::device_type::gpu;
  EXPECT_TRUE(holds_on_random_products(GetParam(), builds_quickly ? 10 : 3));
}

TEST_P(Skeleton, SweepOfRandomProducts) {
  if (cr::detail::environment("CLARET_SWEEP") != "1") GTEST_SKIP() << "set CLARET_SWEEP=1";
  EXPECT_TRUE(holds_on_random_products(GetParam(), 100));
}

INSTANTIATE_TEST_SUITE_P(Matmul, Skeleton,
                         testing::Values(method::direct, method::blocks, method::tiles,
                                         method::warps, method::stream, method::pipeline),
                         [](const auto& info) { return std::string(name_of(info.param)); });

TEST(Tiles, SmallProductsWithEdgesAndSlices) {
  const tiling tile{method::tiles, 16, 16, 8, 4, 4};
  EXPECT_TRUE(multiplies({{1, 19, 21, 18}, dtype::f32, form::plain, form::plain, tile}));
  tiling split = tile;
  split.slices = 6;
  EXPECT_TRUE(multiplies({{1, 12, 8, 44}, dtype::f32, form::transposed, form::transposed, split}));
}

TEST(Dots, SmallProductsWithSlicesAndCells) {
  tiling tile{method::dots, 3, 5, 32, 3, 5};
  tile.slices = 2;
  EXPECT_TRUE(multiplies({{2, 3, 5, 150}, dtype::f32, form::transposed, form::plain, tile}));
  tile = {method::dots, 2, 6, 8, 2, 6};
  EXPECT_TRUE(multiplies({{1, 2, 3, 21}, dtype::c64, form::plain, form::sub_block, tile}));
}

// With several tasks for each work-group, the tail of one runs beside the products of the next.
TEST(Pipeline, TailsAndTotalsOfManyTasksAreThoseOfTiles) {
  if (tilings_of(method::pipeline, dtype::f16).empty()) GTEST_SKIP() << "not for this device";
  const auto check = [](dtype type, std::int64_t columns, const tiling& tile) {
    const auto integers = [&](const cr::dims& shape, unsigned seed) {
      return cr::array(cr::astype(cr::round(cr::random::normal(shape, seed, dtype::f32)), type));
    };
    const cr::array a = integers({9001, 1096}, 1);
    const cr::array b = integers({1096, columns}, 2);
    const cr::array c = integers({9001, columns}, 3);
    const auto results_with = [&](const tiling& forced) {
      const cr::expr tail = cr::relu(cr::detail::matmul_with(a, b, forced) + c);
      return cr::eval(tail, cr::sum(cr::astype(tail, dtype::i32)));
    };
    const auto [actual, total] = results_with(tile);
    const auto [expected, expected_total] = results_with(tilings_of(method::tiles, type).back());
    EXPECT_TRUE(cr::all(actual == expected).item<bool>()) << to_string(tile);
    EXPECT_EQ(total.item<std::int64_t>(), expected_total.item<std::int64_t>()) << to_string(tile);
  };
  check(dtype::f16, 456, tilings_of(method::pipeline, dtype::f16).front());
  check(dtype::f16, 457, {method::pipeline, 128, 192, 64, 16, 192});
  check(dtype::f64, 457, tilings_of(method::pipeline, dtype::f64).front());
}

// With such a tail, loads from a stage can still be under way when its warp has done with it.
TEST(Pipeline, NoStageIsRefilledWhileItIsRead) {
  if (tilings_of(method::pipeline, dtype::f64).empty()) GTEST_SKIP() << "not for this device";
  for (const std::int64_t n : {1501, 2048}) {
    const cr::array a = cr::random::normal({n, n}, 1, dtype::f64);
    const cr::array b = cr::transpose(cr::eval(cr::random::normal({n, n}, 2, dtype::f64)));
    const cr::array weights = cr::random::normal({n}, 3, dtype::f64);
    const cr::array product = cr::matmul(a, b);
    const auto expected = cr::norm(product - b * weights).item<double>();
    for (int run = 0; run < 20; ++run) {
      EXPECT_NEAR(cr::norm(cr::matmul(a, b) - b * weights).item<double>() / expected, 1, 1e-12);
    }
  }
}

TEST(Tune, AStoredWinnerIsUsedAndADamagedFileIsIgnored) {
  const cr::device_info& info = cr::default_device().info();
  const support::temporary_folder folder;
  const std::string usual = cr::detail::environment("CLARET_CACHE_DIR");
  setenv("CLARET_CACHE_DIR", folder.path().c_str(), 1);
  const auto chosen = [&] {
    const cr::device fresh = cr::open_device(std::to_string(info.index));
    return choose_tiling(*fresh.state(), dtype::f32, {1, 8192, 8192, 8192});
  };
  const tiling by_default = chosen();
  const tiling other = candidates(info, dtype::f32, shape_class::large).back();
  store_winner(info, dtype::f32, shape_class::large, other);
  EXPECT_EQ(chosen(), other);
  for (const char* text :
       {R"({"version": 1, "matmul": {"f32 large": "tiles 0x0x0, items 0x0"}})", "{"}) {
    std::ofstream(cr::detail::winners_file(info)) << text;
    EXPECT_EQ(chosen(), by_default);
  }
  setenv("CLARET_CACHE_DIR", usual.c_str(), 1);
}

TEST(Skeletons, StoreNoPatchesThatWouldFillTheDevice) {
  const cr::device& device = cr::default_device();
  const std::int64_t windows = device.info().global_memory / 4096;
  EXPECT_NE(choose_tiling(*device.state(), dtype::f32, {1, windows, 256, 2304}).method,
            method::pipeline);
}

}  // namespace
}  // namespace dense
