#include "array/random_program.hpp"

namespace {

using namespace support;

void expect_equal(const std::vector<cr::array>& actual, const std::vector<host_array>& expected,
                  const char* how) {
  for (std::size_t k = 0; k < actual.size(); ++k) {
    EXPECT_TRUE(all_close(actual[k], expected[k].elements)) << "result " << k << ", " << how;
  }
}

void expect_unfused_as_on_host(unsigned seed, int steps) {
  static const cr::device device =
      cr::open_device(std::to_string(cr::default_device().info().index));
  device.set_fusion(false);
  const program_state end = run_random_program(seed, steps, random_inputs(seed, device));
  expect_equal(end.on_device, end.on_host, "unfused");
}

void expect_fused_as_on_host(unsigned seed, int steps) {
  const program_state end =
      run_random_program(seed, steps, random_inputs(seed, cr::default_device()));
  expect_equal(end.on_device, end.on_host, "fused");
}

// In a loop, all the statements are one graph, and the results replace the inputs.
void expect_traced_as_on_host(unsigned seed, int steps) {
  constexpr int rounds = 3;
  program_state start = random_inputs(seed, cr::default_device());
  std::vector<host_array> expected = start.on_host;
  const auto step = [&](std::vector<cr::array> now) {
    return run_random_program(seed, steps, {std::move(now), start.on_host}).on_device;
  };
  const auto never = [](const std::vector<cr::array>& now) { return cr::ravel(now[2])(0) > 1000; };
  cr::compile([&](const std::vector<cr::expr>& traced) {  // Traced, so that only the host computes.
    for (int round = 0; round < rounds; ++round) {
      expected =
          run_random_program(seed, steps, {{traced.begin(), traced.end()}, expected}).on_host;
    }
    return traced[0];
  })(std::vector<cr::expr>(start.on_device.begin(), start.on_device.end()));
  expect_equal(cr::iterate(std::move(start.on_device), step, never, {.max_steps = rounds}),
               expected, "in a loop");
}

TEST(RandomPrograms, FusedUnfusedAndHostResultsAgree) {
  expect_unfused_as_on_host(1, 8);
  expect_fused_as_on_host(1, 8);
  expect_fused_as_on_host(2, 12);
  expect_traced_as_on_host(3, 8);
}

// Each seed is a test, so that GoogleTest's filters and shards can pick among them.
class RandomProgramSweep : public testing::TestWithParam<unsigned> {};

TEST_P(RandomProgramSweep, Agrees) {
  const unsigned seed = GetParam();
  const int steps = 6 + static_cast<int>(seed % 19);
  expect_fused_as_on_host(seed, steps);
  expect_traced_as_on_host(seed, steps);
  if (seed % 4 == 0) expect_unfused_as_on_host(seed, steps);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgramSweep,
                         testing::Range(0U, std::getenv("CLARET_SWEEP") != nullptr ? 1000U : 0U));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(RandomProgramSweep);

}  // namespace
