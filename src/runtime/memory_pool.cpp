#include "runtime/memory_pool.hpp"

#include <algorithm>
#include <bit>

#include "claret/host_memory.hpp"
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

constexpr std::int64_t float_pixel_bytes = 16;
constexpr std::int64_t half_pixel_bytes = 8;

cl_mem create_memory(cl_context context, const memory_form& form, cl_int* status) {
  const auto [capacity, width, height] = form;
  if (width == 0) return clCreateBuffer(context, CL_MEM_READ_WRITE, capacity, nullptr, status);
  cl_image_format format{CL_RGBA, CL_FLOAT};
  if (capacity == width * height * half_pixel_bytes) format.image_channel_data_type = CL_HALF_FLOAT;
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE2D;
  description.image_width = width;
  description.image_height = height;
  return clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, nullptr, status);
}

// A CPU's driver maps a buffer where it lies, and says where without a wait.
void give_huge_pages(const command_queue& queue, cl_mem memory, std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  void* const start =
      queue.call(clEnqueueMapBuffer, memory, CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0,
                 nullptr, nullptr, &status);
  check(status, "map a buffer");
  prefer_huge_pages(start, bytes);
  check(queue.call(clEnqueueUnmapMemObject, memory, start, 0, nullptr, nullptr), "unmap a buffer");
}

}  // namespace

buffer::~buffer() {
  if (pool_) pool_->recycle(std::move(memory_), form_);
}

buffer_ptr memory_pool::allocate(std::int64_t bytes) {
  if (bytes > max_allocation_) {
    fail<out_of_memory>("cannot allocate {} bytes: the device's largest buffer has {}", bytes,
                        max_allocation_);
  }
  return take({std::min(rounded_capacity(bytes), max_allocation_)}, bytes);
}

buffer_ptr memory_pool::allocate(const image_shape& image, dtype type) {
  const std::int64_t pixel_bytes = type == dtype::f16 ? half_pixel_bytes : float_pixel_bytes;
  const std::int64_t bytes = image.width() * image.height() * pixel_bytes;
  return take({bytes, image.width(), image.height()}, bytes);
}

buffer_ptr memory_pool::take(const memory_form& form, std::int64_t asked_for) {
  const std::int64_t capacity = form.capacity;
  const std::scoped_lock lock(mutex_);
  size_class& sized = classes_[form];
  sized.last_use = ++clock_;

  owned_memory memory;
  if (!sized.idle.empty()) {
    memory = std::move(sized.idle.back());
    sized.idle.pop_back();
    idle_bytes_ -= capacity;
  } else if (const std::int64_t room = limit_ - live_bytes_ - capacity; room >= 0) {
    // Idle memory is bounded by the working set, so changing shapes cannot make it grow.
    shrink_idle_to(std::min(room, (2 * peak_bytes_) + idle_allowance));
    memory = create(form);
    if (!memory) {
      shrink_idle_to(0);
      check(queue_.call(clFinish), "finish the queued work");
      memory = create(form);
    }
  }
  if (!memory) {
    fail<out_of_memory>("cannot allocate {} bytes on the device: arrays hold {} of its {} bytes",
                        asked_for, live_bytes_, limit_);
  }
  live_bytes_ += capacity;
  peak_bytes_ = std::max(peak_bytes_, live_bytes_);
  return std::make_shared<buffer>(std::move(memory), form, shared_from_this());
}

void memory_pool::recycle(owned_memory memory, const memory_form& form) {
  const std::scoped_lock lock(mutex_);
  classes_[form].idle.push_back(std::move(memory));
  live_bytes_ -= form.capacity;
  idle_bytes_ += form.capacity;
}

void memory_pool::shrink_idle_to(std::int64_t bytes) {
  while (idle_bytes_ > bytes) {
    const auto stalest = std::ranges::min_element(classes_, {}, [](const auto& pair) {
      return std::pair(pair.second.idle.empty(), pair.second.last_use);
    });
    stalest->second.idle.pop_back();
    idle_bytes_ -= stalest->first.capacity;
    // Each shape of image is a class, so there is no end to them.
    if (stalest->second.idle.empty()) classes_.erase(stalest);
  }
}

// Null if the device is full.
owned_memory memory_pool::create(const memory_form& form) {
  cl_int status = CL_SUCCESS;
  owned_memory memory(create_memory(context_, form, &status));
  if (status == CL_SUCCESS) {
    // Drivers allocate on first use. Bring that forward, to where failure can be handled.
    cl_mem handle = memory.get();
    status = queue_.call(clEnqueueMigrateMemObjects, 1, &handle,
                         CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr);
  }
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
      status == CL_OUT_OF_HOST_MEMORY) {
    return nullptr;
  }
  check(status, form.image_width > 0 ? "create an image" : "create a buffer");
  if (on_cpu_ && form.image_width == 0 &&
      std::cmp_greater_equal(form.capacity, least_for_huge_pages))
    give_huge_pages(queue_, memory.get(), form.capacity);
  ++allocations_;
  return memory;
}

}  // namespace claret::detail
