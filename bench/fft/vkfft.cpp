#define VKFFT_BACKEND 3  // OpenCL
#include <vkFFT.h>

#include "fft/peers.hpp"
#include "harness/bench.hpp"

namespace bench {

std::optional<double> vkfft_seconds(const fft_problem& problem, cl_mem input, cl_mem output) {
  opencl_handles opencl = handles();
  std::uint64_t bytes = problem.rows * problem.length * sizeof(std::complex<float>);
  VkFFTConfiguration configuration{};
  configuration.FFTdim = problem.both_axes ? 2 : 1;
  configuration.size[0] = problem.length;
  (problem.both_axes ? configuration.size[1] : configuration.numberBatches) = problem.rows;
  configuration.device = &opencl.device;
  configuration.context = &opencl.context;
  configuration.makeForwardPlanOnly = 1;
  configuration.isInputFormatted = 1;
  configuration.inputBuffer = &input;
  configuration.buffer = &output;
  configuration.inputBufferSize = configuration.bufferSize = &bytes;

  VkFFTApplication plan{};
  if (initializeVkFFT(&plan, configuration) != VKFFT_SUCCESS) return {};
  VkFFTLaunchParams launch{};
  launch.commandQueue = &opencl.queue;
  const double seconds = time_of([&] { VkFFTAppend(&plan, -1, &launch); });
  deleteVkFFT(&plan);
  return seconds;
}

}  // namespace bench
