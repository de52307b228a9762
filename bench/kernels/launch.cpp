#include "claret/opencl.hpp"
#include "claret/program.hpp"
#include "harness/bench.hpp"

namespace bench {
namespace {

constexpr const char* source = R"(
  __kernel void scale(__global const float* x, float factor, __global float* y) {
    y[get_global_id(0)] = factor * x[get_global_id(0)];
  })";
constexpr std::size_t count = 4096;
constexpr std::size_t group_size = 256;

// What a host program does for each launch: it sets the arguments and enqueues.
double raw_seconds(cl_mem x, cl_mem y) {
  const opencl_handles cl = handles();
  const char* text = source;
  cl_program program = clCreateProgramWithSource(cl.context, 1, &text, nullptr, nullptr);
  require(clBuildProgram(program, 1, &cl.device, "", nullptr, nullptr) == CL_SUCCESS, "the build");
  cl_kernel kernel = clCreateKernel(program, "scale", nullptr);
  const float factor = 3;
  const double seconds = time_of([&] {
    clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<const void*>(&x));
    clSetKernelArg(kernel, 1, sizeof factor, &factor);
    clSetKernelArg(kernel, 2, sizeof(cl_mem), static_cast<const void*>(&y));
    clEnqueueNDRangeKernel(cl.queue, kernel, 1, nullptr, &count, &group_size, 0, nullptr, nullptr);
  });
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  return seconds;
}

const suite launch("launch", [] {
  const cr::array x = random_array({count});
  cr::array y = cr::zeros_like(x);
  const double raw = raw_seconds(cr::memory_of(x), cr::writable_memory_of(y));
  require_near(y(-1).item<double>(), 3 * x(-1).item<double>(), 1e-6, "the raw launch");

  const cr::kernel scale = cr::program::from_source(source).kernel("scale");
  const double seconds =
      time_of([&] { scale({.global = {count}, .local = {group_size}}, x, 2, cr::out(y)); });
  require_near(y(-1).item<double>(), 2 * x(-1).item<double>(), 0, "the launch");
  report(
      {.work = "a user's kernel, 4,096 f32", .seconds = seconds, .peers = {{"raw launch", raw}}});
});

}  // namespace
}  // namespace bench
