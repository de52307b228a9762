#include "claret/kernel.hpp"

#include <algorithm>

#include "array/image.hpp"
#include "array/kernels/traced_launch.hpp"
#include "plan/evaluate.hpp"
#include "plan/ownership.hpp"

namespace claret {
namespace detail {
namespace {

bool is_traced(const kernel_argument& given) {
  return given.source ? given.source->traced
                      : given.role == use::inout && given.target->node()->traced;
}

node_ptr memory_to_read(const node_ptr& value, const device_ptr& device, bool as_image) {
  if (value->is_plain_buffer()) return value;
  if (as_image) return evaluate(value);
  if (!value->device) return expr(value).to(claret::device(device)).node();
  return evaluate(make_copy(value));
}

bool can_write_in_place(const kernel_argument& given, const device_ptr& device, bool as_image) {
  if (!given.target->has_value()) return false;
  const node_ptr& held = given.target->node();
  return (as_image ? is_whole_image(*held) : held->is_plain_buffer()) && held->device == device &&
         held->type == written_type(given) && held->shape == written_shape(given) &&
         can_write(held);
}

node_ptr memory_to_write(const kernel_argument& given, const device_ptr& device,
                         const image_shape& image) {
  if (can_write_in_place(given, device, static_cast<bool>(image))) return given.target->node();
  if (given.role == use::inout) return evaluate(make_copy(given.target->node()));
  const dtype type = written_type(given);
  const dims& shape = written_shape(given);
  const auto bytes = checked_size(shape) * static_cast<std::int64_t>(itemsize(type));
  return make_buffer(device, image ? device->allocate(image, type) : device->allocate(bytes), type,
                     layout::row_major(shape), image);
}

void set_argument(const kernel_state& kernel, std::size_t index, const kernel_argument& given,
                  const node_ptr& memory) {
  const auto set = [&](std::size_t size, const void* bytes) {
    const cl_int status =
        clSetKernelArg(kernel.handle.get(), static_cast<cl_uint>(index), size, bytes);
    if (status == CL_SUCCESS) return;
    kernel.refuse(
        index, fmt::format("cannot take an argument of {} bytes ({})", size, status_name(status)));
  };
  if (memory) {
    cl_mem handle = memory->storage->handle();
    set(sizeof(cl_mem), static_cast<const void*>(&handle));
  } else if (given.role == use::local) {
    set(given.size, nullptr);
  } else {
    value_storage storage;
    const std::span<const std::byte> bytes = value_bytes(kernel, index, given, storage);
    set(bytes.size(), bytes.data());
  }
}

// Past the planner: the graph of one launch has nothing to fuse.
void launch_now(kernel_state& kernel, const device_ptr& device, const launch_range& range,
                std::span<const kernel_argument> arguments) {
  std::vector<node_ptr> memory(arguments.size());
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const kernel_argument& given = arguments[index];
    const image_shape image = image_of(kernel, index, given, device->info());
    if (is_written(given)) {
      memory[index] = memory_to_write(given, device, image);
    } else if (given.source && !is_host_number(kernel, index, given)) {
      memory[index] = memory_to_read(given.source, device, static_cast<bool>(image));
    }
  }
  {
    const std::scoped_lock lock(kernel.mutex);
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      set_argument(kernel, index, arguments[index], memory[index]);
    }
    if (!range.empty()) device->launch(kernel.handle.get(), range, kernel.signature.name);
  }
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    array* target = arguments[index].target;
    if (target == nullptr || (target->has_value() && target->node() == memory[index])) continue;
    *target = expr(std::move(memory[index]));
  }
}

kernel_argument written(use role, array& target) {
  kernel_argument result(role);
  result.target = &target;
  return result;
}

}  // namespace
}  // namespace detail

kernel_argument out(array& target) { return detail::written(detail::use::out, target); }
kernel_argument inout(array& target) { return detail::written(detail::use::inout, target); }

kernel_argument out(array& target, const dims& shape, dtype type) {
  kernel_argument result = out(target);
  result.shape = &shape;
  result.type = type;
  return result;
}

kernel_argument local_memory(std::int64_t count, dtype type) {
  kernel_argument result(detail::use::local);
  result.type = type;
  // OpenCL refuses a size of zero.
  result.size = std::max<std::int64_t>(detail::checked_size({count}), 1) *
                static_cast<std::int64_t>(itemsize(type));
  return result;
}

const kernel_signature& kernel::signature() const { return state_->signature; }
const kernel_limits& kernel::limits() const { return state_->limits; }

void kernel::launch(const ndrange& range, std::span<const kernel_argument> arguments) const {
  const detail::device_ptr& home = device_.state();
  const detail::launch_range items = detail::checked_range(*state_, home->info(), range);
  detail::check_arguments(*state_, *home, arguments);
  if (std::ranges::any_of(arguments, detail::is_traced)) {
    detail::record_launch(state_, home, items, arguments);
  } else {
    detail::launch_now(*state_, home, items, arguments);
  }
}

}  // namespace claret
