#include "fft/local_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "array/own_kernel.hpp"
#include "fft/fft_trial.cl.hpp"
#include "runtime/trial.hpp"

namespace claret::detail::fourier {
namespace {

// For 16,384 points with their padding, and for 28,672.
constexpr std::array<std::int64_t, 2> extended_sizes{136 << 10, 226 << 10};

bool grants(std::int64_t bytes, device_state& tried) {
  return passes_trial(tried, fmt::format("local memory {}", bytes), [&](const device& twin) {
    const std::int64_t words = bytes / 4;
    array answer;
    own_kernel(twin, fft_trial_cl, "trial", {}, {{"WORDS", words}})({{64}, {64}},
                                                                    out(answer, {1}, dtype::i32));
    return answer.item<int>() == words - 1;
  });
}

}  // namespace

std::int64_t local_memory_for(std::int64_t wanted, device_state& device) {
  const device_info& info = device.info();
  const auto* const size = std::ranges::lower_bound(extended_sizes, wanted);
  const bool extends = wanted > info.local_memory && size != extended_sizes.end() &&
                       is_nvidia(info) && grants(*size, device);
  return extends ? *size : info.local_memory;
}

}  // namespace claret::detail::fourier
