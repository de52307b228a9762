#include <algorithm>
#include <bit>

#include "array/image.hpp"
#include "claret/opencl.hpp"
#include "plan/ownership.hpp"
#include "runtime/discovery.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace {

using detail::check;
using detail::fail;

template <class Value, class Function, class Object>
Value ask(Function get_info, Object object, cl_uint query) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are handles.
  check(get_info(object, query, sizeof value, static_cast<void*>(&value), nullptr),
        "describe the caller's object");
  return value;
}

void require_usable(std::string_view name, cl_mem memory, cl_mem_object_type kind,
                    const device& home) {
  if (memory == nullptr) fail("{}: the cl_mem is null", name);
  if (ask<cl_context>(clGetMemObjectInfo, memory, CL_MEM_CONTEXT) != context_of(home)) {
    fail("{}: the cl_mem belongs to another context than the device's; see adopt_queue", name);
  }
  if (ask<cl_mem_object_type>(clGetMemObjectInfo, memory, CL_MEM_TYPE) != kind) {
    fail("{}: the cl_mem is not {}", name,
         kind == CL_MEM_OBJECT_BUFFER ? "a buffer" : "an image2d");
  }
}

array adopted(cl_mem memory, const dims& shape, dtype type, const device& home,
              const detail::image_shape& image) {
  check(clRetainMemObject(memory), "retain the caller's memory");
  auto storage = std::make_shared<detail::buffer>(detail::owned_memory(memory), 0, nullptr);
  const detail::node_ptr plain =
      make_buffer(home.state(), std::move(storage), type, detail::layout::row_major(shape), image);
  array result = expr(detail::node_ptr(new detail::node(*plain), detail::adoption{}));
  // Kernels must not write a read-only buffer, so such an array is a value like any other.
  const auto flags = ask<cl_mem_flags>(clGetMemObjectInfo, memory, CL_MEM_FLAGS);
  // Only now, since the conversion from an `expr` would take the mark away.
  std::get_deleter<detail::adoption>(result.node())->writes_through =
      (flags & CL_MEM_READ_ONLY) == 0;
  return result;
}

}  // namespace

device adopt_queue(cl_command_queue queue, const device_options& options) {
  if (queue == nullptr) fail("adopt_queue: the queue is null");
  const auto properties = ask<cl_bitfield>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    fail("adopt_queue: the queue runs out of order, and claret needs one that runs in order");
  }
  auto* context = ask<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
  auto* id = ask<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  return detail::device_in(context, id, queue, options);
}

device adopt_context(cl_context context, cl_device_id id, const device_options& options) {
  if (context == nullptr || id == nullptr) fail("adopt_context: the context or the device is null");
  return detail::device_in(context, id, nullptr, options);
}

array adopt_buffer(cl_mem memory, const dims& shape, dtype type, const device& home) {
  require_usable("adopt_buffer", memory, CL_MEM_OBJECT_BUFFER, home);
  const std::size_t needed = detail::checked_size(shape) * itemsize(type);
  const auto bytes = ask<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
  if (bytes < needed) {
    fail("adopt_buffer: {} {} takes {} bytes, but the buffer has {}", name_of(type),
         to_string(shape), needed, bytes);
  }
  // CPU drivers work right in the host's memory, with aligned vectors.
  const std::size_t alignment = std::min<std::size_t>(16 * itemsize(type), 128);
  const auto address =
      std::bit_cast<std::uintptr_t>(ask<void*>(clGetMemObjectInfo, memory, CL_MEM_HOST_PTR));
  if (home.info().shares_host_memory && address % alignment != 0) {
    fail("adopt_buffer: the host memory under the buffer must be aligned to {} bytes", alignment);
  }
  return adopted(memory, shape, type, home, {});
}

array adopt_image(cl_mem memory, const dims& shape, const device& home) {
  require_usable("adopt_image", memory, CL_MEM_OBJECT_IMAGE2D, home);
  const auto [order, channel] = ask<cl_image_format>(clGetImageInfo, memory, CL_IMAGE_FORMAT);
  if (order != CL_RGBA || (channel != CL_FLOAT && channel != CL_HALF_FLOAT)) {
    fail("adopt_image: the image must be RGBA, of float or half");
  }
  const dtype type = channel == CL_FLOAT ? dtype::f32 : dtype::f16;
  const detail::image_shape image = detail::image_for("adopt_image", shape, type, home.info());
  const auto width = ask<std::size_t>(clGetImageInfo, memory, CL_IMAGE_WIDTH);
  const auto height = ask<std::size_t>(clGetImageInfo, memory, CL_IMAGE_HEIGHT);
  if (std::cmp_not_equal(width, image.width()) || std::cmp_not_equal(height, image.height())) {
    fail("adopt_image: the shape {} needs ceil(C / 4) * W by N * H pixels, but there are {} by {}",
         to_string(shape), width, height);
  }
  return adopted(memory, shape, type, home, image);
}

cl_context context_of(const device& home) { return home.state()->context(); }
cl_device_id device_id_of(const device& home) { return home.state()->id(); }
cl_command_queue queue_of(const device& home) { return home.state()->queue().handle(); }

cl_mem memory_of(const array& values) {
  const detail::node& held = *values.node();
  if (held.traced) fail("memory_of: an array inside compile or iterate has no memory yet");
  if (!held.is_plain_buffer() && !detail::is_whole_image(held)) {
    fail("memory_of: the array is a view of another; copy it first");
  }
  return held.storage->handle();
}

cl_mem writable_memory_of(array& values) {
  const bool in_image = detail::is_whole_image(*values.node());
  const bool is_whole = in_image || values.node()->is_plain_buffer();
  if (!is_whole || !detail::can_write(values.node())) {
    const expr copied(detail::make_copy(values.node()));
    values = in_image ? to_image(copied) : copied;
  }
  return memory_of(values);
}

}  // namespace claret
