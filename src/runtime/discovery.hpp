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

/// A device in an existing context, which it retains. It makes a queue if `queue` is null.
device device_in(cl_context context, cl_device_id id, cl_command_queue queue,
                 const device_options& options);

}  // namespace claret::detail
