#include "dense/nvidia/units.hpp"

#include <CL/cl_ext.h>
#include <fmt/core.h>

#include <cstdlib>

#include "claret/elementwise.hpp"
#include "dense/matmul.hpp"
#include "runtime/environment.hpp"
#include "runtime/trial.hpp"

namespace claret::detail {
namespace {

bool is_hopper(const device_state& device) {
  // Older compilers lack the instructions that describe a tensor, or take other units for strides.
  constexpr long least_driver = 570;
  const device_info& info = device.info();
  if (!is_nvidia(info)) return false;
  cl_uint major = 0;
  clGetDeviceInfo(device.id(), CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major,
                  nullptr);
  return major == 9 && std::strtol(info.driver_version.c_str(), nullptr, 10) >= least_driver;
}

bool multiplies_rightly(const device& twin, method way, dtype type) {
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
  const array left = astype(from_host(a, {rows, depth}, twin), type);
  const array right = astype(from_host(b, {depth, columns}, twin), type);
  tiling tile{way, 32, 32, 32, 16, 16};
  if (way == method::stream) tile = {way, 32, 32, 32, 32, 32};
  if (way == method::pipeline) tile = {way, 64, 64, type == dtype::f64 ? 16 : 32, 16, 64};
  return matmul_with(left, right, tile).to_host<float>() == expected;
}

}  // namespace

bool has_matrix_units(device_state& device, method way, dtype type) {
  if (!is_hopper(device) || environment("CLARET_MATRIX_UNITS") == "0") return false;
  return passes_trial(
      device, fmt::format("matrix units {} {}", static_cast<int>(way), name_of(type)),
      [&](const claret::device& twin) { return multiplies_rightly(twin, way, type); });
}

}  // namespace claret::detail
