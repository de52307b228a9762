#include "fft/local_memory.hpp"

#include <fmt/core.h>

#include <mutex>

#include "claret/error.hpp"
#include "fft/fft_trial.cl.hpp"
#include "runtime/program_cache.hpp"

namespace claret::detail::fourier {
namespace {

constexpr std::int64_t extended_bytes = 136 << 10;  // 16,384 points with their padding.

struct verdict {
  std::once_flag asked;
  bool extends = false;
};

// It goes round the device's counters, which should tell of the caller's work alone.
bool passes_trial(device_state& device) try {
  constexpr cl_int words = extended_bytes / sizeof(cl_int);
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
  if (wanted <= info.local_memory || wanted > extended_bytes ||
      !info.has_extension("cl_nv_device_attribute_query")) {
    return info.local_memory;
  }
  verdict& known = device.cache<verdict>();
  std::call_once(known.asked, [&] { known.extends = passes_trial(device); });
  return known.extends ? extended_bytes : info.local_memory;
}

}  // namespace claret::detail::fourier
