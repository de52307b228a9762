#pragma once

#include <atomic>
#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "claret/device.hpp"
#include "claret/dtype.hpp"
#include "runtime/command_queue.hpp"
#include "runtime/image_shape.hpp"

namespace claret::detail {

class memory_pool;

/// What makes two memory objects interchangeable.
struct memory_form {
  std::int64_t capacity = 0;
  std::int64_t image_width = 0;  ///< In RGBA pixels of float or half; 0 for a buffer.
  std::int64_t image_height = 0;

  friend auto operator<=>(const memory_form&, const memory_form&) = default;
};

/// Device memory: a buffer or an image. It goes back to its pool when the last holder lets go.
class buffer {
 public:
  buffer(owned_memory memory, std::int64_t capacity, std::shared_ptr<memory_pool> pool)
      : buffer(std::move(memory), memory_form{capacity}, std::move(pool)) {}
  buffer(owned_memory memory, const memory_form& form, std::shared_ptr<memory_pool> pool)
      : memory_(std::move(memory)), form_(form), pool_(std::move(pool)) {}
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  ~buffer();

  cl_mem handle() const { return memory_.get(); }
  std::int64_t capacity() const { return form_.capacity; }

  /// Whether it is the user's own, which is always written in place.
  bool is_adopted() const { return memory_ && !pool_; }

 private:
  owned_memory memory_;
  memory_form form_;
  std::shared_ptr<memory_pool> pool_;
};

using buffer_ptr = std::shared_ptr<buffer>;

/// Recycles buffers by size class. The queue is in order, so a buffer can be handed out again
/// while kernels that use it are still waiting to run.
class memory_pool : public std::enable_shared_from_this<memory_pool> {
 public:
  memory_pool(cl_context context, const command_queue& queue, const device_info& info)
      : context_(context),
        queue_(queue),
        limit_(info.global_memory),
        max_allocation_(info.max_allocation),
        on_cpu_(info.type == device_type::cpu) {}

  buffer_ptr allocate(std::int64_t bytes);
  buffer_ptr allocate(const image_shape& image, dtype type);
  std::int64_t allocations() const { return allocations_; }

 private:
  friend class buffer;

  struct size_class {
    std::vector<owned_memory> idle;
    std::uint64_t last_use = 0;
  };

  buffer_ptr take(const memory_form& form, std::int64_t asked_for);
  void recycle(owned_memory memory, const memory_form& form);
  void shrink_idle_to(std::int64_t bytes);
  owned_memory create(const memory_form& form);

  cl_context context_;
  const command_queue& queue_;
  std::int64_t limit_;
  std::int64_t max_allocation_;
  bool on_cpu_;

  std::mutex mutex_;
  std::map<memory_form, size_class> classes_;
  std::int64_t live_bytes_ = 0;
  std::int64_t peak_bytes_ = 0;
  std::int64_t idle_bytes_ = 0;
  std::uint64_t clock_ = 0;
  std::atomic<std::int64_t> allocations_ = 0;
};

}  // namespace claret::detail
