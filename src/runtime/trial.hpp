#pragma once

#include <functional>
#include <string_view>

#include "claret/device.hpp"

// What a driver can do but does not document is used only after a device check and a trial.
namespace claret::detail {

inline bool is_nvidia(const device_info& device) {
  return device.has_extension("cl_nv_device_attribute_query");
}

/// Whether `trial` returns true rather than false or an error. It runs once for each device and
/// `feature`, on the same hardware with a queue and counters of its own, and must not ask for a
/// trial on `tried` itself.
bool passes_trial(device_state& tried, std::string_view feature,
                  const std::function<bool(const device&)>& trial);

}  // namespace claret::detail
