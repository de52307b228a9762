#include "array/kernels/arguments.hpp"

#include <algorithm>
#include <cstring>

#include "array/image.hpp"
#include "graph/number.hpp"

namespace claret::detail {
namespace {

// Booleans are bytes, and kernels without half arithmetic often move f16 as ushort.
bool points_to(dtype declared, dtype actual) {
  return declared == real_type(actual) || (actual == dtype::boolean && itemsize(declared) == 1) ||
         (actual == dtype::f16 && declared == dtype::u16);
}

std::string describe(const kernel_argument& given) {
  switch (given.role) {
    case use::in: return fmt::format("an array of {}", name_of(given.source->type));
    case use::out:
    case use::inout: return fmt::format("an array of {} to write", name_of(written_type(given)));
    case use::number: return fmt::format("a number of type {}", name_of(given.number.type));
    case use::vector:
      return fmt::format("a {}{}", opencl_name(*given.type), given.size / itemsize(*given.type));
    case use::bytes: return fmt::format("a value of {} bytes", given.size);
    case use::local: return fmt::format("local memory of {}", name_of(*given.type));
    case use::null: break;
  }
  return "a null pointer";
}

bool takes_number(const std::optional<builtin_type>& declared, dtype actual) {
  return declared && declared->lanes == (is_complex(actual) ? 2 : 1) &&
         (is_inexact(declared->element) || !is_inexact(actual));
}

bool takes(const kernel_state& kernel, std::size_t index, const kernel_argument& given) {
  const kernel_parameter& parameter = kernel.signature.parameters[index];
  const std::optional<builtin_type>& declared = kernel.types[index];
  if (parameter.kind == parameter_kind::unknown) return true;
  if (parameter.kind == parameter_kind::image) {
    return parameter.type == "image2d_t" &&
           given.role == (parameter.read_only ? use::in : use::out);
  }
  const bool is_value = parameter.kind == parameter_kind::value;
  const bool is_pointer = parameter.kind == parameter_kind::global_pointer ||
                          parameter.kind == parameter_kind::constant_pointer;
  const auto holds = [&](dtype type) { return !declared || points_to(declared->element, type); };
  switch (given.role) {
    case use::in:
      return is_host_number(kernel, index, given) ? takes_number(declared, given.source->type)
                                                  : is_pointer && holds(given.source->type);
    case use::out:
    case use::inout: return is_pointer && !parameter.read_only && holds(written_type(given));
    case use::number: return is_value && takes_number(declared, given.number.type);
    case use::vector:
      return is_value && holds(*given.type) &&
             (!declared || std::cmp_equal(declared->lanes * itemsize(*given.type), given.size));
    case use::bytes: return is_value;
    case use::local: return parameter.kind == parameter_kind::local_pointer && holds(*given.type);
    case use::null: break;
  }
  return is_pointer;
}

void check_device(const kernel_state& kernel, std::size_t index, const device_state& device,
                  const kernel_argument& given) {
  const bool has_array = given.source || (is_written(given) && given.shape == nullptr);
  if (!has_array) return;
  const device_ptr& home = (given.source ? given.source : given.target->node())->device;
  if (!home || home.get() == &device) return;
  kernel.refuse(index, fmt::format("gets an array on \"{}\", but the program is on another device, "
                                   "\"{}\"; move the array with to()",
                                   home->info().name, device.info().name));
}

}  // namespace

dtype written_type(const kernel_argument& given) {
  return given.type ? *given.type : given.target->dtype();
}

const dims& written_shape(const kernel_argument& given) {
  return given.shape != nullptr ? *given.shape : given.target->shape();
}

bool is_host_number(const kernel_state& kernel, std::size_t index, const kernel_argument& given) {
  if (!given.source || given.source->kind != node_kind::scalar) return false;
  const parameter_kind kind = kernel.signature.parameters[index].kind;
  return kind == parameter_kind::value || (kind == parameter_kind::unknown && given.source->weak);
}

image_shape image_of(const kernel_state& kernel, std::size_t index, const kernel_argument& given,
                     const device_info& device) {
  const parameter_kind kind = kernel.signature.parameters[index].kind;
  if (kind == parameter_kind::unknown) {
    if (given.source) return is_whole_image(*given.source) ? given.source->image : image_shape{};
    if (given.role != use::out || given.shape != nullptr || !is_image(*given.target)) return {};
  } else if (kind != parameter_kind::image) {
    return {};
  }
  if (given.source) {
    if (is_whole_image(*given.source)) return given.source->image;
    kernel.refuse(index,
                  "needs an image: a whole tensor from to_image, of a size that the device "
                  "allows");
  }
  const image_shape image =
      image_for(kernel.signature.name, written_shape(given), written_type(given), device);
  if (!image) {
    kernel.refuse(index, "needs an image, but the device has none for the shape " +
                             to_string(written_shape(given)));
  }
  return image;
}

void check_arguments(const kernel_state& kernel, const device_state& device,
                     std::span<const kernel_argument> arguments) {
  if (arguments.size() < kernel.arity()) kernel.refuse(arguments.size(), "has no argument");
  if (arguments.size() > kernel.arity()) {
    fail("kernel {} takes {} arguments, but gets {}", to_string(kernel.signature), kernel.arity(),
         arguments.size());
  }
  std::int64_t local_bytes = kernel.limits.local_memory;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const kernel_argument& given = arguments[index];
    if (!takes(kernel, index, given)) {
      const bool is_opaque =
          !kernel.types[index] && kernel.signature.parameters[index].kind == parameter_kind::value;
      kernel.refuse(
          index, fmt::format("cannot take {}{}", describe(given),
                             is_opaque ? "; claret does not know that type, so use by_value" : ""));
    }
    check_device(kernel, index, device, given);
    if (is_written(given) &&
        std::ranges::contains(arguments.first(index), given.target, &kernel_argument::target)) {
      kernel.refuse(index, "writes an array that an earlier parameter writes too");
    }
    if (given.role != use::local) continue;
    local_bytes += given.size;
    if (local_bytes > device.info().local_memory) {
      kernel.refuse(index, fmt::format("brings its local memory to {} bytes; the device has {}",
                                       local_bytes, device.info().local_memory));
    }
  }
}

launch_range checked_range(const kernel_state& kernel, const device_info& device,
                           const ndrange& range) {
  const auto& [global, local, offset] = range;
  const auto require = [&](bool condition, std::string_view reason) {
    if (condition) return;
    fail("kernel {}: {}, but the global size is {}, the local size {} and the offset {}",
         kernel.signature.name, reason, to_string(range.global), to_string(range.local),
         to_string(range.offset));
  };
  const int rank = global.size();
  require(rank >= 1 && rank <= 3, "a launch has one to three dimensions");
  require((local.empty() || local.size() == rank) && (offset.empty() || offset.size() == rank),
          "all parts of a range must have the same dimensions");
  const dims& required = kernel.limits.required_group_size;
  const dims& group = local.empty() ? required : local;
  launch_range result{.dimensions = static_cast<cl_uint>(rank)};
  for (int axis = 0; axis < rank; ++axis) {
    require(global[axis] >= 0 && offset[axis] >= 0, "sizes and offsets cannot be negative");
    require(group.empty() || (group[axis] > 0 && global[axis] % group[axis] == 0),
            "the global size must be a multiple of the work-group's");
    result.global[axis] = global[axis];
    result.local[axis] = group[axis];
    result.offset[axis] = offset[axis];
  }
  if (required.empty()) {
    // Some drivers report a cautious limit for each kernel, and then run larger groups.
    if (group.product() > device.max_work_group_size) {
      require(false, fmt::format("a work-group holds at most {}", device.max_work_group_size));
    }
  } else if (!std::equal(group.begin(), group.end(), required.begin()) ||
             required.product(rank) != 1) {
    require(false, "it requires work-groups of " + to_string(required));
  }
  return result;
}

dtype number_type(const kernel_state& kernel, std::size_t index, dtype given) {
  const std::optional<builtin_type>& declared = kernel.types[index];
  if (!declared) return given;
  return is_complex(given) ? promote_types(declared->element, dtype::c64) : declared->element;
}

std::span<const std::byte> value_bytes(const kernel_state& kernel, std::size_t index,
                                       const kernel_argument& given, value_storage& storage) {
  const auto padded = [&](const void* bytes, std::size_t size, std::size_t full_size) {
    std::fill_n(storage.begin(), full_size, std::byte{});
    if (size > 0) std::memcpy(storage.data(), bytes, size);
    return std::span(storage).first(full_size);
  };
  if (given.role == use::null) return padded(nullptr, 0, sizeof(cl_mem));
  if (given.data != nullptr) {
    const auto size = static_cast<std::size_t>(given.size);
    // A vector of three takes the room of four.
    if (given.type && size == 3 * itemsize(*given.type))
      return padded(given.data, size, size / 3 * 4);
    return {static_cast<const std::byte*>(given.data), size};
  }
  const scalar& number = given.source ? given.source->value : given.number;
  const dtype type = number_type(kernel, index, number.type);
  if (!fits(number, type))
    kernel.refuse(index, fmt::format("cannot hold {}", number.number.real()));
  if (type == dtype::f16) {
    const half rounded(number.number.real());
    return padded(&rounded, sizeof rounded, sizeof rounded);
  }
  return padded(argument_bytes(number, type).data(), itemsize(type), itemsize(type));
}

}  // namespace claret::detail
