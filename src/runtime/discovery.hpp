#pragma once

#include <vector>

#include "claret/device.hpp"
#include "runtime/opencl.hpp"

namespace claret::detail {

struct found_device {
  cl_device_id id;
  device_info info;
};

/// Every available device with a compiler, in the order of the platforms. Never empty.
const std::vector<found_device>& discover_devices();

device_info describe(cl_device_id id);

}  // namespace claret::detail
