#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "claret/array.hpp"
#include "claret/kernel_info.hpp"

namespace claret {

namespace detail {
struct kernel_state;
}

/// The work-items of a launch, in one to three dimensions. Without `local`, the kernel's
/// `reqd_work_group_size` or else the driver chooses the groups.
struct ndrange {
  dims global;
  dims local{};
  dims offset{};

  /// The fewest whole groups of `group_size` that hold `items` work-items.
  static ndrange covering(std::int64_t items, std::int64_t group_size) {
    return {{(items + group_size - 1) / group_size * group_size}, {group_size}};
  }
};

/// An OpenCL vector on the host. Any `std::array` of 2, 3, 4, 8 or 16 numbers serves as one.
using float4 = std::array<float, 4>;

/// One argument of a launch. It refers to what it was made from, so it must not outlive that.
struct kernel_argument {
  enum class use : std::uint8_t { in, out, inout, number, vector, bytes, local, null };

  /// An array that the kernel only reads.
  kernel_argument(const expr& values) : role(use::in), source(values.node()) {}

  /// A number, which is converted to the parameter's type if it fits.
  template <element T>
  kernel_argument(T value) : role(use::number), number(value) {}
  kernel_argument(const scalar& value) : role(use::number), number(value) {}

  template <element T, std::size_t Lanes>
  kernel_argument(const std::array<T, Lanes>& lanes)
      : role(use::vector), type(dtype_of<T>), data(lanes.data()), size(sizeof lanes) {}

  /// A null pointer.
  kernel_argument(std::nullptr_t) : role(use::null) {}

  explicit kernel_argument(use how) : role(how) {}

  use role;
  std::optional<dtype> type;  ///< Of the lanes, of local memory, or of an array to be made.
  detail::node_ptr source;
  array* target = nullptr;
  const dims* shape = nullptr;  ///< Of an array to be made.
  scalar number;
  const void* data = nullptr;
  std::int64_t size = 0;  ///< In bytes.
};

/// An array that the kernel only reads, as one without a mark is.
inline kernel_argument in(const expr& values) { return values; }

/// An array that the kernel fills. Elements that it does not write are unspecified afterwards.
kernel_argument out(array& target);

/// The same for an array that the launch makes, and assigns to `target`.
kernel_argument out(array& target, const dims& shape, dtype type);

/// An array that the kernel reads and writes, or writes only in part.
kernel_argument inout(array& target);

/// `count` elements of local memory for each work-group.
kernel_argument local_memory(std::int64_t count, dtype type);

template <element T>
kernel_argument local_memory(std::int64_t count) {
  return local_memory(count, dtype_of<T>);
}

/// A struct or any other value, byte for byte.
template <class T>
  requires std::is_trivially_copyable_v<T>
kernel_argument by_value(const T& value) {
  kernel_argument result(kernel_argument::use::bytes);
  result.data = &value;
  result.size = sizeof value;
  return result;
}

/// One kernel of a `program`. Calling it enqueues a launch, also inside `compile` and `iterate`.
/// It sees each array as one row-major buffer.
class kernel {
 public:
  kernel(claret::device home, std::shared_ptr<detail::kernel_state> state)
      : device_(std::move(home)), state_(std::move(state)) {}

  const claret::device& device() const { return device_; }
  const kernel_signature& signature() const;
  const kernel_limits& limits() const;

  template <class... Arguments>
  void operator()(const ndrange& range, const Arguments&... arguments) const {
    launch(range, std::array<kernel_argument, sizeof...(arguments)>{kernel_argument(arguments)...});
  }
  void launch(const ndrange& range, std::span<const kernel_argument> arguments) const;

 private:
  claret::device device_;
  std::shared_ptr<detail::kernel_state> state_;
};

}  // namespace claret
