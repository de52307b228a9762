#include "fft/local_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "claret/error.hpp"
#include "fft/fft_trial.cl.hpp"
#include "runtime/program_cache.hpp"

namespace claret::detail::fourier {
namespace {

// For 16,384 points with their padding, and for 28,672.
constexpr std::array<std::int64_t, 2> extended_sizes{136 << 10, 226 << 10};

struct verdict {
  std::once_flag asked;
  bool extends = false;
};

using verdicts = std::array<verdict, extended_sizes.size()>;

// It goes round the device's counters, which should tell of the caller's work alone.
bool passes_trial(std::int64_t bytes, device_state& device) try {
  const auto words = static_cast<cl_int>(bytes / sizeof(cl_int));
  constexpr std::size_t work_items = 64;
  const program_ptr program =
      device.programs().get({fmt::format("#define WORDS {}\n{}", words, fft_trial_cl), "-w"});
  const owned_kernel kernel(clCreateKernel(program->handle.get(), "trial", nullptr));
  const buffer_ptr storage = device.allocate(sizeof(cl_int));
  cl_mem memory = storage->handle();
  cl_int answer = 0;
  return clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<void*>(&memory)) ==
             CL_SUCCESS &&
         device.queue().call(clEnqueueNDRangeKernel, kernel.get(), 1, nullptr, &work_items,
                             &work_items, 0, nullptr, nullptr) == CL_SUCCESS &&
         device.queue().call(clEnqueueReadBuffer, memory, CL_TRUE, 0, sizeof answer, &answer, 0,
                             nullptr, nullptr) == CL_SUCCESS &&
         answer == words - 1;
} catch (const build_error&) {
  return false;
}

}  // namespace

std::int64_t local_memory_for(std::int64_t wanted, device_state& device) {
  const device_info& info = device.info();
  const auto* const size = std::ranges::lower_bound(extended_sizes, wanted);
  if (wanted <= info.local_memory || size == extended_sizes.end() ||
      !info.has_extension("cl_nv_device_attribute_query")) {
    return info.local_memory;
  }
  verdict& known = device.cache<verdicts>().at(size - extended_sizes.begin());
  std::call_once(known.asked, [&] { known.extends = passes_trial(*size, device); });
  return known.extends ? *size : info.local_memory;
}

}  // namespace claret::detail::fourier
