#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <typeindex>

#include "claret/device.hpp"
#include "runtime/memory_pool.hpp"
#include "runtime/opencl.hpp"

namespace claret::detail {

class program_cache;
class staging_area;
class timeline;

/// The work-items of one launch. A local size of zero leaves the choice to the driver.
struct launch_range {
  cl_uint dimensions = 1;
  std::array<std::size_t, 3> global{1, 1, 1};
  std::array<std::size_t, 3> local{};
  std::array<std::size_t, 3> offset{};

  bool empty() const { return global[0] == 0 || global[1] == 0 || global[2] == 0; }
};

/// What a kernel leaves in the fault buffer when it meets an index out of range.
struct index_fault {
  std::int64_t raised = 0;
  std::int64_t index = 0;
  std::int64_t extent = 0;
};

/// Everything behind a `device` handle. All members may be called from any thread.
class device_state {
 public:
  /// `queue` must be in order.
  static std::shared_ptr<device_state> create(owned_context context, cl_device_id id,
                                              owned_queue queue, device_info info);
  device_state(const device_state&) = delete;
  device_state& operator=(const device_state&) = delete;
  ~device_state();

  const device_info& info() const { return info_; }
  cl_context context() const { return context_.get(); }
  cl_device_id id() const { return id_; }
  const command_queue& queue() const { return queue_; }
  program_cache& programs();
  claret::counters counters() const;
  bool fusion() const { return fusion_; }
  void set_fusion(bool enabled) { fusion_ = enabled; }

  buffer_ptr allocate(std::int64_t bytes) { return pool_->allocate(bytes); }
  buffer_ptr allocate(const image_shape& image, dtype type) { return pool_->allocate(image, type); }
  void upload(const buffer& target, std::size_t offset, std::span<const std::byte> source);
  void download(const buffer& source, std::size_t offset, std::span<std::byte> target);

  /// Starts a download. `target` must stay in place until the event has been waited for.
  owned_event download_later(const buffer& source, std::size_t offset,
                             std::span<std::byte> target) const;

  void launch(cl_kernel kernel, const launch_range& range, const std::string& name);
  void wait();
  void wait(const owned_event& event);

  /// The buffer for an `index_fault`. The wait after `expect_faults` looks into it.
  cl_mem fault_buffer();
  void expect_faults() { may_have_fault_ = true; }

  /// This device's one `Cache`, for the layers above. It must not own the device, as arrays do.
  template <class Cache>
  Cache& cache() {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<void>& entry = caches_[typeid(Cache)];
    if (!entry) entry = std::make_shared<Cache>();
    return *static_cast<Cache*>(entry.get());
  }

  /// Finishes the queue without reporting anything, for destructors.
  void drain() noexcept;

 private:
  device_state(owned_context context, cl_device_id id, owned_queue queue, device_info info);

  staging_area& staging();
  void limit_queue_depth();
  void after_wait();
  void clear_fault();

  owned_context context_;
  cl_device_id id_;
  command_queue queue_;
  device_info info_;
  std::shared_ptr<memory_pool> pool_;
  std::unique_ptr<program_cache> programs_;
  std::unique_ptr<timeline> timeline_;

  std::mutex mutex_;
  std::unique_ptr<staging_area> staging_;
  owned_memory fault_;
  owned_event checkpoint_;
  std::map<std::type_index, std::shared_ptr<void>> caches_;

  std::atomic<bool> fusion_;
  std::atomic<bool> may_have_fault_ = false;
  std::atomic<std::int64_t> launches_ = 0;
  std::atomic<std::int64_t> waits_ = 0;
};

using device_ptr = std::shared_ptr<device_state>;

}  // namespace claret::detail
