#include "claret/device.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>

#include "runtime/device_state.hpp"
#include "runtime/discovery.hpp"
#include "runtime/environment.hpp"
#include "runtime/fail.hpp"
#include "runtime/timeline.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::found_device;

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

bool matches(const device_info& info, const std::string& selector) {
  if (selector == "gpu" || selector == "cpu") return selector == name_of(info.type);
  // One or two digits are an index. Longer numbers, such as 4090, are parts of names.
  if (!selector.empty() && selector.size() <= 2 &&
      selector.find_first_not_of("0123456789") == std::string::npos) {
    return std::stoi(selector) == info.index;
  }
  return lowercase(info.name).contains(selector);
}

auto merit(const device_info& info) {
  return std::tuple(info.type == device_type::gpu, !info.shares_host_memory,
                    std::int64_t{info.compute_units} * info.clock_mhz);
}

const found_device& select(std::string_view selector) {
  const std::vector<found_device>& all = detail::discover_devices();
  const found_device* best = nullptr;
  std::string listing;
  for (const found_device& candidate : all) {
    const device_info& info = candidate.info;
    listing += fmt::format("\n  {}: {} ({})", info.index, info.name, name_of(info.type));
    if (!matches(info, lowercase(selector))) continue;
    if (best == nullptr || merit(info) > merit(best->info)) best = &candidate;
  }
  if (best == nullptr) {
    fail<device_error>("no OpenCL device matches \"{}\". The devices are:{}", selector, listing);
  }
  return *best;
}

emulation emulation_from_environment() {
  const std::string name = lowercase(detail::environment("CLARET_EMULATE"));
  if (name.empty()) return emulation::none;
  if (name == "cpu") return emulation::cpu;
  if (name == "gpu") return emulation::gpu;
  if (name == "phone") return emulation::phone;
  fail("CLARET_EMULATE is \"{}\"; it takes cpu, gpu or phone", name);
}

device_info restricted(device_info info, const device_options& options) {
  const auto cap = [](std::int64_t& value, std::int64_t most) { value = std::min(value, most); };
  const emulation kind =
      options.emulate == emulation::none ? emulation_from_environment() : options.emulate;
  if (kind != emulation::none) info.gpu_skeletons = kind != emulation::cpu;
  if (kind == emulation::gpu) {
    cap(info.max_work_group_size, 1024);
    cap(info.local_memory, 48 << 10);
  }
  if (kind == emulation::phone) {
    info.f64 = false;
    std::erase_if(info.extensions, [](const std::string& name) {
      return name.ends_with("_fp64") || name.starts_with("cl_nv_");
    });
    cap(info.max_work_group_size, 256);
    cap(info.local_memory, 16 << 10);
    cap(info.max_argument_bytes, 1024);
    cap(info.max_image_width, 2048);
    cap(info.max_image_height, 2048);
  }
  if (options.memory_limit > 0) cap(info.global_memory, options.memory_limit);
  return info;
}

}  // namespace

std::string_view name_of(device_type type) {
  if (type == device_type::accelerator) return "accelerator";
  return type == device_type::gpu ? "gpu" : "cpu";
}

bool device_info::has_extension(std::string_view extension) const {
  return std::ranges::contains(extensions, extension);
}

const device_info& device::info() const { return state_->info(); }
counters device::counters() const { return state_->counters(); }
void device::wait() const { state_->wait(); }
void device::set_fusion(bool enabled) const { state_->set_fusion(enabled); }

std::vector<device_info> devices() {
  std::vector<device_info> infos;
  for (const found_device& found : detail::discover_devices()) infos.push_back(found.info);
  return infos;
}

device detail::device_in(cl_context context, cl_device_id id, cl_command_queue queue,
                         const device_options& options) {
  const std::vector<found_device>& all = discover_devices();
  const auto listed = std::ranges::find(all, id, &found_device::id);
  const device_info info = restricted(listed == all.end() ? describe(id) : listed->info, options);
  check(clRetainContext(context), "retain the context");
  owned_context shared_context(context);
  cl_int status = CL_SUCCESS;
  if (queue != nullptr) {
    status = clRetainCommandQueue(queue);
  } else {
    const cl_command_queue_properties properties =
        timeline::requested() ? CL_QUEUE_PROFILING_ENABLE : 0;
    queue = clCreateCommandQueue(context, id, properties, &status);
  }
  check(status, "create a queue on " + info.name);
  return device(device_state::create(std::move(shared_context), id, owned_queue(queue), info));
}

device open_device(std::string_view selector, const device_options& options) {
  const auto& [id, info] = select(selector);
  cl_int status = CL_SUCCESS;
  const detail::owned_context context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status));
  detail::check(status, "open " + info.name);
  return detail::device_in(context.get(), id, nullptr, options);
}

const device& default_device() {
  // Never destroyed, so that arrays in static variables can outlive everything else.
  static const auto* const instance = new device(open_device(detail::environment("CLARET_DEVICE")));
  return *instance;
}

}  // namespace claret
