#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"

namespace claret::cli {
namespace {

nlohmann::ordered_json as_json(const device_info& info, bool selected) {
  return {{"index", info.index},
          {"selected", selected},
          {"name", info.name},
          {"type", name_of(info.type)},
          {"vendor", info.vendor},
          {"platform", info.platform},
          {"opencl_version", info.opencl_version},
          {"driver_version", info.driver_version},
          {"f64", info.f64},
          {"compute_units", info.compute_units},
          {"global_memory", info.global_memory},
          {"max_allocation", info.max_allocation},
          {"local_memory", info.local_memory},
          {"max_work_group_size", info.max_work_group_size},
          {"extensions", info.extensions}};
}

void print_text(const device_info& info, bool selected) {
  fmt::print("{} {}: {} ({})\n", selected ? '*' : ' ', info.index, info.name, name_of(info.type));
  fmt::print("     {}, driver {}\n", info.platform, info.driver_version);
  fmt::print("     {} compute units, {:.1f} GiB, {}\n", info.compute_units,
             static_cast<double>(info.global_memory) / (1 << 30), info.f64 ? "f64" : "no f64");
}

exit_status list_devices(const common_options& common) {
  const int selected = common.open().info().index;
  nlohmann::ordered_json listed = nlohmann::ordered_json::array();
  for (const device_info& info : devices()) {
    listed.push_back(as_json(info, info.index == selected));
    if (!common.json) print_text(info, info.index == selected);
  }
  if (common.json) print_json({{"devices", listed}});
  return exit_status::success;
}

command devices_command() {
  return {"devices",
          "List the OpenCL devices; * marks the one that claret would use",
          {},
          list_devices};
}

const registration registered_devices(devices_command);

}  // namespace
}  // namespace claret::cli
