#include <array>

#include "harness/bench.hpp"
#include "runtime/device_state.hpp"
#include "runtime/program_cache.hpp"

namespace bench {

using namespace cr::detail;

double raw_triad_seconds(std::int64_t count) {
  // Of scalars and vectors of 4 and 16, these are the fastest on GPUs and on CPUs.
  const std::size_t width = on_gpu() ? 4 : 16;
  device_state& device = *cr::default_device().state();
  const program_ptr program = device.programs().get(
      {"__kernel void triad(__global T* z, __global const T* x, __global const T* y) {\n"
       "  const size_t i = get_global_id(0);\n"
       "  z[i] = x[i] + 2.0f * y[i];\n"
       "}\n",
       "-DT=float" + std::to_string(width)});
  const owned_kernel kernel(clCreateKernel(program->handle.get(), "triad", nullptr));

  const std::vector<float> values = random_floats(count);
  std::array<buffer_ptr, 3> buffers;
  for (buffer_ptr& operand : buffers) {
    operand = device.allocate(count * 4);
    device.upload(*operand, 0, std::as_bytes(std::span(values)));
  }
  const std::size_t local = 256;
  const std::size_t global = count / width;
  return time_of([&] {
    for (cl_uint index = 0; index < buffers.size(); ++index) {
      cl_mem memory = buffers[index]->handle();
      clSetKernelArg(kernel.get(), index, sizeof(cl_mem), static_cast<const void*>(&memory));
    }
    check(clEnqueueNDRangeKernel(device.queue().handle(), kernel.get(), 1, nullptr, &global, &local,
                                 0, nullptr, nullptr),
          "launch the triad");
  });
}

double peak_bandwidth() {
  const std::int64_t count = on_gpu() ? 1 << 26 : 1 << 24;
  static const double measured = 12 * static_cast<double>(count) / raw_triad_seconds(count);
  return measured;
}

}  // namespace bench
