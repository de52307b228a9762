#include "fft/peers.hpp"

#include <clFFT.h>
#include <fftw3.h>

#include <array>
#include <memory>
#include <vector>

#include "harness/bench.hpp"

namespace bench {
namespace {

using fftw_handle = std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)>;

fftw_handle plan_fftw(const fft_problem& problem, void* input, void* output, int sign,
                      unsigned effort) {
  constexpr double planning_seconds = 2;
  fftwf_init_threads();
  fftwf_plan_with_nthreads(on_gpu() ? 1 : cr::default_device().info().compute_units);
  fftwf_set_timelimit(planning_seconds);
  const std::array<fftwf_iodim64, 2> axes{
      {{problem.rows, problem.length, problem.length}, {problem.length, 1, 1}}};
  const int batch_axes = problem.both_axes ? 0 : 1;
  return {fftwf_plan_guru64_dft(2 - batch_axes, &axes[batch_axes], batch_axes, axes.data(),
                                static_cast<fftwf_complex*>(input),
                                static_cast<fftwf_complex*>(output), sign, effort),
          fftwf_destroy_plan};
}

}  // namespace

std::optional<double> clfft_seconds(const fft_problem& problem, cl_mem input, cl_mem output) {
  opencl_handles opencl = handles();
  clfftSetupData setup;
  clfftInitSetupData(&setup);
  clfftSetup(&setup);
  const std::array<std::size_t, 2> lengths{static_cast<std::size_t>(problem.length),
                                           static_cast<std::size_t>(problem.rows)};
  clfftPlanHandle plan{};
  std::optional<double> seconds;
  if (clfftCreateDefaultPlan(&plan, opencl.context, problem.both_axes ? CLFFT_2D : CLFFT_1D,
                             lengths.data()) == CLFFT_SUCCESS) {
    clfftSetResultLocation(plan, CLFFT_OUTOFPLACE);
    if (!problem.both_axes) clfftSetPlanBatchSize(plan, problem.rows);
    if (clfftBakePlan(plan, 1, &opencl.queue, nullptr, nullptr) == CLFFT_SUCCESS) {
      seconds = time_of([&] {
        clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &opencl.queue, 0, nullptr, nullptr, &input,
                              &output, nullptr);
      });
    }
    clfftDestroyPlan(&plan);
  }
  clfftTeardown();
  return seconds;
}

double fftw_seconds(const fft_problem& problem, complex_span input) {
  const auto aligned = [&] {
    return std::unique_ptr<void, decltype(&fftwf_free)>(fftwf_malloc(input.size_bytes()),
                                                        fftwf_free);
  };
  const auto from = aligned();
  const auto to = aligned();
  const fftw_handle plan = plan_fftw(problem, from.get(), to.get(), FFTW_FORWARD, FFTW_MEASURE);
  std::ranges::copy(input, static_cast<std::complex<float>*>(from.get()));
  return time_of([&] { fftwf_execute(plan.get()); });
}

void fftw_transform(const fft_problem& problem, complex_span values, bool inverse) {
  const int sign = inverse ? FFTW_BACKWARD : FFTW_FORWARD;
  fftwf_execute(plan_fftw(problem, values.data(), values.data(), sign, FFTW_ESTIMATE).get());
}

}  // namespace bench
