#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "claret/array.hpp"

namespace claret {

/// Page-locked host memory for one array. Transfers to and from it do not block, and run at the
/// speed of the bus. It is costly to make, so keep it.
class host_buffer {
 public:
  host_buffer(const dims& shape, claret::dtype type, const device& target = default_device());
  host_buffer(host_buffer&&) noexcept;
  host_buffer& operator=(host_buffer&&) noexcept;
  ~host_buffer();

  const dims& shape() const { return shape_; }
  claret::dtype dtype() const { return type_; }

  /// The row-major elements, once this buffer's last transfer has ended. `T` must be their type.
  /// Leave the span alone from the next transfer until you call this again.
  template <element T>
  std::span<T> values() {
    return {static_cast<T*>(data(dtype_of<T>)), static_cast<std::size_t>(shape_.product())};
  }

  /// Starts a copy to the device.
  array upload();

  /// Starts a copy of `source`, which must have this shape, converted to this type.
  void download(const expr& source);

 private:
  struct state;

  state& held() const;
  void* data(claret::dtype as);

  dims shape_;
  claret::dtype type_;
  std::unique_ptr<state> state_;
};

}  // namespace claret
