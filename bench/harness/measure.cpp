#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <stdexcept>

#include "harness/bench.hpp"
#include "runtime/device_state.hpp"
#include "runtime/environment.hpp"

namespace bench {
namespace {

double batch_seconds(const std::function<void()>& work, std::int64_t calls,
                     const cr::device& device) {
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t call = 0; call < calls; ++call) work();
  device.wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
         static_cast<double>(calls);
}

}  // namespace

double time_of(const std::function<void()>& work, double batch_length, const cr::device& device) {
  batch_seconds(work, 1, device);
  const double once = batch_seconds(work, 1, device);
  if (once > 50 * batch_length) return once;
  const auto calls = static_cast<std::int64_t>(std::ceil(batch_length / once));
  std::array<double, 5> batches{};
  for (double& seconds : batches) seconds = batch_seconds(work, calls, device);
  std::ranges::sort(batches);
  return batches[2];
}

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("wrong answer: " + what);
}

void require_near(double actual, double expected, double relative, const std::string& what) {
  require(std::abs(actual - expected) <= relative * std::abs(expected),
          fmt::format("{} is {}, not {}", what, actual, expected));
}

bool on_gpu() { return cr::default_device().info().type == cr::device_type::gpu; }

// SplitMix64 (Steele, Lea and Flood, 2014): large inputs should not take longer than their rows.
std::vector<float> random_floats(std::int64_t count, unsigned seed) {
  std::vector<float> values(count);
  std::uint64_t state = std::uint64_t{seed} << 40;
  for (float& value : values) {
    std::uint64_t bits = state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    value = (static_cast<float>(static_cast<std::int32_t>(bits >> 40)) * 0x1p-23F) - 1;
  }
  return values;
}

cr::array random_array(const cr::dims& shape, cr::dtype type, unsigned seed) {
  const auto part = [&](unsigned which) {
    return cr::from_host(random_floats(shape.product(), which), shape);
  };
  if (cr::is_complex(type)) return cr::astype(cr::complex(part(seed), part(seed + 1000)), type);
  return cr::astype(cr::is_integer(type) ? part(seed) * 60 : cr::expr(part(seed)), type);
}

std::filesystem::path data_path(const std::filesystem::path& relative) {
  const std::string chosen = cr::detail::environment("CLARET_TEST_DATA");
  return std::filesystem::path(chosen.empty() ? CLARET_SOURCE_DIR "/../shared/data" : chosen) /
         relative;
}

opencl_handles handles() {
  const cr::detail::device_state& device = *cr::default_device().state();
  return {device.context(), device.id(), device.queue().handle()};
}

}  // namespace bench
