#include <nlohmann/json.hpp>
#include <numeric>

#include "support/support.hpp"

namespace {

using namespace support;

cr::device another_context(const cr::device_options& options = {}) {
  return cr::open_device(std::to_string(cr::default_device().info().index), options);
}

TEST(Device, IsSelectedByIndexTypeOrName) {
  const cr::device_info& info = cr::default_device().info();
  EXPECT_EQ(another_context().name(), info.name);
  EXPECT_EQ(cr::open_device(cr::name_of(info.type)).info().type, info.type);
  EXPECT_EQ(cr::open_device(info.name.substr(1)).name(), info.name);
  EXPECT_TRUE(fails_with([] { cr::open_device("abacus"); }, info.name));
}

TEST(Device, WorksAgainAfterAContextIsDestroyed) {
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(all_close(cr::from_host({1.0F, 2.0F}, another_context()) + round,
                          doubles{1.0 + round, 2.0 + round}));
  }
}

TEST(Device, RefusesOperandsOnTwoDevices) {
  const cr::array here = upload({1, 2});
  const cr::array there = here.to(another_context());
  EXPECT_TRUE(fails_with([&] { here + there; }, "two devices"));
  EXPECT_TRUE(all_close(there, doubles{1, 2}));
}

TEST(Device, RefusesF64BeforeAnyBuildWhereItHasNone) {
  const cr::device phone = another_context({.emulate = cr::emulation::phone});
  EXPECT_TRUE(fails_with([&] { cr::from_host({1.0}, phone); }, "f64 needs double precision"));
  EXPECT_EQ(cr::zeros({2}, {}, phone).dtype(), cr::dtype::f32);
  EXPECT_EQ(phone.counters().builds, 0);
}

TEST(Memory, RunningOutEmptiesThePoolAndLeavesTheDeviceUsable) {
  const cr::device small = another_context({.memory_limit = 1 << 20});
  const auto filled = [&](int size) { return cr::array(cr::ones({size}, cr::dtype::f32, small)); };
  filled(200'000);
  const cr::array kept = filled(150'000);
  EXPECT_TRUE(fails_with([&] { filled(200'000); }, "cannot allocate 800000 bytes"));
  EXPECT_EQ(cr::sum(kept).item<float>(), 150'000);
}

TEST(Memory, LargeTransfersArriveWhole) {
  std::vector<std::int32_t> values(3'000'017);
  std::ranges::iota(values, 0);
  EXPECT_TRUE(cr::from_host(values).to_host<std::int32_t>() == values);
}

TEST(Memory, IndicesPass32Bits) {
  constexpr std::int64_t size = (std::int64_t{1} << 32) + 5;
  EXPECT_EQ(cr::arange(size)(-1).item<std::int64_t>(), size - 1);
  if (cr::default_device().info().max_allocation < size) GTEST_SKIP() << "the device is too small";
  cr::array bytes = cr::ones({size}, cr::dtype::u8);
  bytes.set({-1}, 7);
  bytes += 1;
  EXPECT_EQ(bytes(-1).item<int>(), 8);
  EXPECT_EQ(bytes(-2).item<int>(), 2);
}

// These run in a new process, which reads the environment afresh and is seen to end cleanly.
class NewProcess : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(NewProcess, EndsCleanlyWithWorkQueuedOnAStaticArray) {
  const auto run = [] {
    static cr::array global = cr::ones({1 << 20}, cr::dtype::f32);
    for (int i = 0; i < 50; ++i) global += 1;
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

TEST_F(NewProcess, WritesATimeline) {
  const auto run = [] {
    int kernels = 0;
    {
      const temporary_folder folder;
      setenv("CLARET_TRACE", (folder.path() / "trace.json").c_str(), 1);
      (upload({1, 2}) + 1).to_host<float>();
      for (const auto& event : nlohmann::json::parse(read_file(folder.path() / "trace.json"))) {
        if (event["ph"] == "X" && event["name"] == "map") ++kernels;
      }
    }
    std::exit(kernels);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(1), "");
}

}  // namespace
