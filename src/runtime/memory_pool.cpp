#include "runtime/memory_pool.hpp"

#include <algorithm>
#include <bit>

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

constexpr std::int64_t smallest_buffer = 256;
constexpr std::int64_t idle_allowance = std::int64_t{256} << 20;

// Eight classes per power of two waste at most an eighth of a buffer.
std::int64_t rounded_capacity(std::int64_t bytes) {
  const auto floor = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(bytes)));
  const std::int64_t step = std::max(floor / 8, smallest_buffer);
  return std::max((bytes + step - 1) / step, std::int64_t{1}) * step;
}

}  // namespace

buffer::~buffer() {
  if (pool_) pool_->recycle(std::move(memory_), capacity_);
}

buffer_ptr memory_pool::allocate(std::int64_t bytes) {
  if (bytes > max_allocation_) {
    fail<out_of_memory>("cannot allocate {} bytes: the device's largest buffer has {}", bytes,
                        max_allocation_);
  }
  const std::int64_t capacity = std::min(rounded_capacity(bytes), max_allocation_);
  const std::scoped_lock lock(mutex_);
  size_class& sized = classes_[capacity];
  sized.last_use = ++clock_;

  owned_memory memory;
  if (!sized.idle.empty()) {
    memory = std::move(sized.idle.back());
    sized.idle.pop_back();
    idle_bytes_ -= capacity;
  } else if (const std::int64_t room = limit_ - live_bytes_ - capacity; room >= 0) {
    // Idle memory is bounded by the working set, so changing shapes cannot make it grow.
    shrink_idle_to(std::min(room, (2 * peak_bytes_) + idle_allowance));
    memory = create(capacity);
    if (!memory) {
      shrink_idle_to(0);
      check(clFinish(queue_), "finish the queued work");
      memory = create(capacity);
    }
  }
  if (!memory) {
    fail<out_of_memory>("cannot allocate {} bytes on the device: arrays hold {} of its {} bytes",
                        bytes, live_bytes_, limit_);
  }
  live_bytes_ += capacity;
  peak_bytes_ = std::max(peak_bytes_, live_bytes_);
  return std::make_shared<buffer>(std::move(memory), capacity, shared_from_this());
}

void memory_pool::recycle(owned_memory memory, std::int64_t capacity) {
  const std::scoped_lock lock(mutex_);
  classes_[capacity].idle.push_back(std::move(memory));
  live_bytes_ -= capacity;
  idle_bytes_ += capacity;
}

void memory_pool::shrink_idle_to(std::int64_t bytes) {
  while (idle_bytes_ > bytes) {
    auto& [capacity, stalest] = *std::ranges::min_element(classes_, {}, [](const auto& pair) {
      return std::pair(pair.second.idle.empty(), pair.second.last_use);
    });
    stalest.idle.pop_back();
    idle_bytes_ -= capacity;
  }
}

// Null if the device is full.
owned_memory memory_pool::create(std::int64_t capacity) {
  cl_int status = CL_SUCCESS;
  owned_memory memory(clCreateBuffer(context_, CL_MEM_READ_WRITE, capacity, nullptr, &status));
  if (status == CL_SUCCESS) {
    // Drivers allocate on first use. Bring that forward, to where failure can be handled.
    cl_mem handle = memory.get();
    status = clEnqueueMigrateMemObjects(queue_, 1, &handle, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                        0, nullptr, nullptr);
  }
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
      status == CL_OUT_OF_HOST_MEMORY) {
    return nullptr;
  }
  check(status, "create a buffer");
  ++allocations_;
  return memory;
}

}  // namespace claret::detail
