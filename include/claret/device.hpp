#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace claret {

namespace detail {
class device_state;
}

enum class device_type : std::uint8_t { cpu, gpu, accelerator };

std::string_view name_of(device_type type);

/// What a device is and what it can do. Sizes are in bytes.
struct device_info {
  int index = 0;  ///< Its place in `devices()`.
  std::string name;
  std::string vendor;
  std::string platform;
  std::string opencl_version;
  std::string driver_version;
  std::vector<std::string> extensions;
  device_type type = device_type::cpu;
  bool gpu_skeletons = false;  ///< Whether it gets the kernels shaped for GPUs.
  bool f64 = false;
  bool exact_division = false;  ///< Whether f32 division and square roots can round correctly.
  bool shares_host_memory = false;
  int compute_units = 0;
  int clock_mhz = 0;
  int vector_bytes = 0;  ///< The width of its SIMD registers.
  std::int64_t max_work_group_size = 0;
  std::int64_t local_memory = 0;
  std::int64_t global_memory = 0;
  std::int64_t global_cache = 0;
  std::int64_t max_allocation = 0;
  std::int64_t max_argument_bytes = 0;
  std::int64_t max_image_width = 0;  ///< In pixels; 0 without image support.
  std::int64_t max_image_height = 0;

  bool has_extension(std::string_view extension) const;
};

/// Totals since the device was opened.
struct counters {
  std::int64_t launches = 0;     ///< Kernels enqueued.
  std::int64_t builds = 0;       ///< Programs compiled, as opposed to found in a cache.
  std::int64_t waits = 0;        ///< Times that the host waited for a result.
  std::int64_t allocations = 0;  ///< Buffers that the pool had to get from the driver.

  friend counters operator-(const counters& a, const counters& b) {
    return {a.launches - b.launches, a.builds - b.builds, a.waits - b.waits,
            a.allocations - b.allocations};
  }
};

/// Makes a device stand in for another kind, to test kernels meant for that kind.
enum class emulation : std::uint8_t {
  none,
  cpu,   ///< The CPU skeletons.
  gpu,   ///< The GPU skeletons.
  phone  ///< The GPU skeletons with no f64, groups of 256, 16 KiB local memory and small images.
};

struct device_options {
  emulation emulate = emulation::none;  ///< `CLARET_EMULATE` applies where this is `none`.
  std::int64_t memory_limit = 0;        ///< The most bytes to hold; 0 is all the device has.
};

/// A shared handle to one context with its in-order queue, memory pool and caches.
class device {
 public:
  explicit device(std::shared_ptr<detail::device_state> state) : state_(std::move(state)) {}

  const device_info& info() const;
  const std::string& name() const { return info().name; }
  claret::counters counters() const;

  /// Blocks until all enqueued work is done, and reports any bad index that it met.
  void wait() const;

  /// With fusion off, every operation is a kernel of its own. `CLARET_FUSION=0` starts that way.
  void set_fusion(bool enabled) const;

  const std::shared_ptr<detail::device_state>& state() const { return state_; }

  friend bool operator==(const device&, const device&) = default;

 private:
  std::shared_ptr<detail::device_state> state_;
};

/// Every device of every platform. Throws `device_error` if there is none.
std::vector<device_info> devices();

/// Opens the best device that `selector` matches: an index, "gpu", "cpu" or part of a name.
/// The empty selector matches them all. Each call makes a new context.
device open_device(std::string_view selector, const device_options& options = {});

/// The device that `CLARET_DEVICE` selects, or else the best one.
const device& default_device();

}  // namespace claret
