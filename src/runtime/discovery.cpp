#include "runtime/discovery.hpp"

#include <CL/opencl.hpp>
#include <algorithm>
#include <iterator>
#include <sstream>

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

device_type type_of(const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return device_type::gpu;
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? device_type::cpu : device_type::accelerator;
}

template <cl_device_info Query>
std::int64_t number(const cl::Device& device) {
  return static_cast<std::int64_t>(device.getInfo<Query>());
}

std::vector<found_device> query_platforms() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<found_device> found;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      if (number<CL_DEVICE_AVAILABLE>(device) == 0) continue;
      if (number<CL_DEVICE_COMPILER_AVAILABLE>(device) == 0) continue;
      found.push_back({device(), describe(device())});
      found.back().info.index = static_cast<int>(found.size()) - 1;
    }
  }
  if (found.empty()) {
    fail<device_error>(
        "no OpenCL device found. Install a driver; on Debian or Ubuntu that is pocl-opencl-icd "
        "for any CPU, or nvidia-opencl-icd, mesa-opencl-icd or intel-opencl-icd for a GPU");
  }
  return found;
}

}  // namespace

device_info describe(cl_device_id id) {
  const cl::Device device(id, true);
  device_info info;
  info.name = device.getInfo<CL_DEVICE_NAME>();
  info.vendor = device.getInfo<CL_DEVICE_VENDOR>();
  info.platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>();
  info.opencl_version = device.getInfo<CL_DEVICE_VERSION>();
  info.driver_version = device.getInfo<CL_DRIVER_VERSION>();
  std::istringstream extensions(device.getInfo<CL_DEVICE_EXTENSIONS>());
  info.extensions.assign(std::istream_iterator<std::string>(extensions), {});
  info.type = type_of(device);
  info.gpu_skeletons = info.type != device_type::cpu;
  info.f64 = info.has_extension("cl_khr_fp64") || info.has_extension("cl_amd_fp64");
  info.exact_division =
      (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  info.shares_host_memory = number<CL_DEVICE_HOST_UNIFIED_MEMORY>(device) != 0;
  info.compute_units = static_cast<int>(number<CL_DEVICE_MAX_COMPUTE_UNITS>(device));
  info.clock_mhz = static_cast<int>(number<CL_DEVICE_MAX_CLOCK_FREQUENCY>(device));
  info.vector_bytes =
      std::clamp(4 * static_cast<int>(number<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(device)), 16, 64);
  info.max_work_group_size = number<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device);
  info.local_memory = number<CL_DEVICE_LOCAL_MEM_SIZE>(device);
  info.global_memory = number<CL_DEVICE_GLOBAL_MEM_SIZE>(device);
  info.global_cache = number<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>(device);
  info.max_allocation = number<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device);
  info.max_argument_bytes = number<CL_DEVICE_MAX_PARAMETER_SIZE>(device);
  if (number<CL_DEVICE_IMAGE_SUPPORT>(device) != 0) {
    info.max_image_width = number<CL_DEVICE_IMAGE2D_MAX_WIDTH>(device);
    info.max_image_height = number<CL_DEVICE_IMAGE2D_MAX_HEIGHT>(device);
  }
  return info;
}

const std::vector<found_device>& discover_devices() {
  // Asked once: some drivers are not safe to start from two threads.
  static const std::vector<found_device> found = query_platforms();
  return found;
}

}  // namespace claret::detail
