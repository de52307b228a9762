#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/opencl.hpp"

namespace claret::detail {

class memory_pool;

/// Device memory. It goes back to its pool when the last holder lets go.
class buffer {
 public:
  buffer(owned_memory memory, std::int64_t capacity, std::shared_ptr<memory_pool> pool)
      : memory_(std::move(memory)), capacity_(capacity), pool_(std::move(pool)) {}
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  ~buffer();

  cl_mem handle() const { return memory_.get(); }
  std::int64_t capacity() const { return capacity_; }

 private:
  owned_memory memory_;
  std::int64_t capacity_;
  std::shared_ptr<memory_pool> pool_;
};

using buffer_ptr = std::shared_ptr<buffer>;

/// Recycles buffers by size class. The queue is in order, so a buffer can be handed out again
/// while kernels that use it are still waiting to run.
class memory_pool : public std::enable_shared_from_this<memory_pool> {
 public:
  memory_pool(cl_context context, cl_command_queue queue, std::int64_t limit,
              std::int64_t max_allocation)
      : context_(context), queue_(queue), limit_(limit), max_allocation_(max_allocation) {}

  buffer_ptr allocate(std::int64_t bytes);
  std::int64_t allocations() const { return allocations_; }

 private:
  friend class buffer;

  struct size_class {
    std::vector<owned_memory> idle;
    std::uint64_t last_use = 0;
  };

  void recycle(owned_memory memory, std::int64_t capacity);
  void shrink_idle_to(std::int64_t bytes);
  owned_memory create(std::int64_t capacity);

  cl_context context_;
  cl_command_queue queue_;
  std::int64_t limit_;
  std::int64_t max_allocation_;

  std::mutex mutex_;
  std::map<std::int64_t, size_class> classes_;
  std::int64_t live_bytes_ = 0;
  std::int64_t peak_bytes_ = 0;
  std::int64_t idle_bytes_ = 0;
  std::uint64_t clock_ = 0;
  std::atomic<std::int64_t> allocations_ = 0;
};

}  // namespace claret::detail
