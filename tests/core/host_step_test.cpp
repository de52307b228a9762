#include <cstring>

#include "support/support.hpp"

namespace {

using support::all_close;
using testing::ElementsAre;

// A step that fills its result with the sum of its values, and notes that sum.
cr::host_step summing(std::vector<float>& seen) {
  return cr::host_step(
      [&seen](cr::dtype /*type*/, std::span<const std::byte> values, std::span<std::byte> result) {
        float total = 0;
        for (float value = 0; !values.empty(); values = values.subspan(sizeof value)) {
          std::memcpy(&value, values.data(), sizeof value);
          total += value;
        }
        seen.push_back(total);
        for (; !result.empty(); result = result.subspan(sizeof total))
          std::memcpy(result.data(), &total, sizeof total);
      });
}

TEST(HostStep, RunsAtOnceOutsideATrace) {
  std::vector<float> seen;
  const cr::array x = cr::from_host({1.0F, 2.0F, 3.0F});
  const auto [total, doubled] = summing(seen)(x, {2}, x + x);
  EXPECT_THAT(seen, ElementsAre(6));
  EXPECT_TRUE(all_close(total, support::doubles{6, 6}));
  EXPECT_TRUE(all_close(doubled, support::doubles{2, 4, 6}));
}

TEST(HostStep, RunsOnceInEachStepInOrderEvenIfUnused) {
  std::vector<float> seen;
  const cr::host_step total = summing(seen);
  const cr::array nothing = cr::zeros({0}, cr::dtype::f32);
  const auto end = cr::iterate(
      cr::from_host({1.0F, 2.0F}),
      [&](const cr::array& x) -> cr::array {
        const auto [all, doubled] = total(x, {}, x + x);
        total(nothing, {0});
        return doubled + all;
      },
      [](const cr::array& x) { return x(0) > 10; });
  EXPECT_THAT(seen, ElementsAre(3, 0, 12, 0));
  EXPECT_TRUE(all_close(end, support::doubles{22, 26}));
}

TEST(HostStep, RunsInEachReplayAfterTheOtherWorkIsEnqueued) {
  std::vector<std::int64_t> launches;
  const cr::host_step note([&](cr::dtype, std::span<const std::byte>, std::span<std::byte>) {
    launches.push_back(cr::default_device().counters().launches);
  });
  const auto f = cr::compile([&](const cr::expr& x) { return note(x, {0}, x + x).second; });
  const cr::array x = cr::from_host({1.0F, 2.0F, 3.0F});
  const std::int64_t before = cr::default_device().counters().launches;
  for (int call = 0; call < 2; ++call) EXPECT_TRUE(all_close(f(x), support::doubles{2, 4, 6}));
  EXPECT_THAT(launches, ElementsAre(before + 1, before + 2));
}

TEST(HostStep, PassesOnWhatItsFunctionThrows) {
  const cr::host_step refuse([](cr::dtype, std::span<const std::byte>, std::span<std::byte>) {
    throw cr::input_error("not today");
  });
  EXPECT_TRUE(support::fails_with([&] { refuse(cr::from_host({1.0F}), {1}); }, "not today"));
}

}  // namespace
