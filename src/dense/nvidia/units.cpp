#include "dense/nvidia/units.hpp"

#include <CL/cl_ext.h>

#include <cstdlib>
#include <future>

#include "claret/elementwise.hpp"
#include "claret/error.hpp"
#include "dense/matmul.hpp"
#include "runtime/environment.hpp"

namespace claret::detail {
namespace {

struct verdicts {
  std::mutex mutex;
  std::map<std::pair<method, dtype>, bool> known;
};

bool is_hopper(const device_state& device) {
  // Older compilers lack the instructions that describe a tensor, or take other units for strides.
  constexpr long least_driver = 570;
  const device_info& info = device.info();
  if (!info.has_extension("cl_nv_device_attribute_query")) return false;
  cl_uint major = 0;
  clGetDeviceInfo(device.id(), CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major,
                  nullptr);
  return major == 9 && std::strtol(info.driver_version.c_str(), nullptr, 10) >= least_driver;
}

// The same hardware with a queue and counters of its own, so that a trial waits for nothing else.
device twin_of(const device_state& original) {
  check(clRetainContext(original.context()), "share a context");
  owned_context context(original.context());
  cl_int status = CL_SUCCESS;
  owned_queue queue(clCreateCommandQueue(context.get(), original.id(), 0, &status));
  check(status, "create a queue");
  return device(
      device_state::create(std::move(context), original.id(), std::move(queue), original.info()));
}

bool passes_trial(const device_state& original, method way, dtype type) try {
  constexpr int rows = 136;
  constexpr int columns = 72;
  constexpr int depth = 80;
  std::vector<float> a(std::size_t{rows} * depth);
  std::vector<float> b(std::size_t{depth} * columns);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(i * i % 7) - 2;
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<float>(i * i % 11) - 4;
  std::vector<float> expected(std::size_t{rows} * columns);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::size_t k = 0; k < depth; ++k) {
      expected[i] += a[(i / columns * depth) + k] * b[(k * columns) + (i % columns)];
    }
  }
  const device twin = twin_of(original);
  const array left = astype(from_host(a, {rows, depth}, twin), type);
  const array right = astype(from_host(b, {depth, columns}, twin), type);
  tiling tile{way, 32, 32, 32, 16, 16};
  if (way == method::stream) tile = {way, 32, 32, 32, 32, 32};
  if (way == method::pipeline) tile = {way, 64, 64, 32, 64, 64};
  return matmul_with(left, right, tile).to_host<float>() == expected;
} catch (const error&) {
  return false;
}

}  // namespace

bool has_matrix_units(device_state& device, method way, dtype type) {
  if (!is_hopper(device) || environment("CLARET_MATRIX_UNITS") == "0") return false;
  auto& [mutex, known] = device.cache<verdicts>();
  const std::scoped_lock lock(mutex);
  const std::pair key(way, type);
  if (!known.contains(key)) {
    // This thread is in the middle of planning, and perhaps of tracing.
    known[key] = std::async(std::launch::async, passes_trial, std::cref(device), way, type).get();
  }
  return known[key];
}

}  // namespace claret::detail
