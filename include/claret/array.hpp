#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "claret/device.hpp"
#include "claret/dims.hpp"
#include "claret/dtype.hpp"
#include "claret/host_memory.hpp"
#include "claret/subscript.hpp"

namespace claret {

class array;

/// A lazy array expression. It owns its inputs, and computes nothing until it becomes an `array`.
class expr {
 public:
  /// A host number. As in NumPy 2, it adapts to the type of the arrays that it meets.
  template <element T>
  expr(T number) : expr(scalar(number)) {}
  expr(const scalar& number);
  explicit expr(detail::node_ptr node) : node_(std::move(node)) {}

  const dims& shape() const;
  int ndim() const { return shape().size(); }
  std::int64_t size() const { return shape().product(); }
  claret::dtype dtype() const;
  claret::device device() const;

  /// NumPy's indexing. An integer drops its axis, a `slice` keeps it, and axes not named are taken
  /// whole. The result is a view, or with index arrays a fused load. A mask waits for its count.
  template <class... Subscripts>
  expr operator()(const Subscripts&... subscripts) const {
    return at({subscript(subscripts)...});
  }
  expr at(const std::vector<subscript>& subscripts) const;

  /// Waits for the only element.
  template <element T>
  T item() const {
    return only_element().as<T>();
  }

  /// These wait for the elements, converted to `T`, in row-major order.
  template <element T>
  std::vector<T> to_host() const;
  template <element T, std::size_t Extent>
  void to_host(std::span<T, Extent> target) const {
    download(dtype_of<T>, std::as_writable_bytes(target));
  }

  /// Waits for the row-major elements, as they lie in memory.
  std::vector<std::byte> to_bytes() const;

  /// The same values on another device.
  array to(const claret::device& target) const;

  /// The graph behind it. Throws for a default-constructed or moved-from array.
  const detail::node_ptr& node() const&;
  detail::node_ptr node() &&;

 protected:
  expr() = default;

  detail::node_ptr node_;

 private:
  scalar only_element() const;
  void download(claret::dtype as, std::span<std::byte> target) const;
};

/// Values on a device. Making one from an `expr` enqueues its kernels and does not wait. Copies and
/// views share storage until one of them is written.
class array : public expr {
 public:
  /// Holds nothing, until something is assigned.
  array() = default;
  array(expr value);

  /// Reuses this array's buffer where that is safe.
  array& operator=(expr value);

  /// These keep the array's shape and type.
  array& operator+=(expr other);
  array& operator-=(expr other);
  array& operator*=(expr other);
  array& operator/=(expr other);
  array& operator%=(expr other);
  array& operator&=(expr other);
  array& operator|=(expr other);
  array& operator^=(expr other);
  array& operator<<=(expr other);
  array& operator>>=(expr other);

  /// Writes `value`, broadcast and converted, to the elements that `subscripts` select. Where an
  /// index repeats, the last value stays.
  void set(const std::vector<subscript>& subscripts, expr value);

  /// As `numpy.add.at`: adds to those elements, once for each time that they are selected.
  void add_at(const std::vector<subscript>& subscripts, expr value);

  bool has_value() const { return node_ != nullptr; }
};

/// Exchanges the handles, and touches no element.
inline void swap(array& a, array& b) noexcept { std::swap(a, b); }

/// These wait for the elements and lay them out as NumPy's `print` does.
std::string to_string(const expr& values);
std::ostream& operator<<(std::ostream& stream, const expr& values);

template <element T>
std::vector<T> expr::to_host() const {
  if constexpr (std::is_same_v<T, bool>) {
    std::vector<std::uint8_t> flags(static_cast<std::size_t>(size()));
    download(claret::dtype::boolean, std::as_writable_bytes(std::span(flags)));
    return {flags.begin(), flags.end()};
  } else {
    std::vector values = detail::host_zeros<T>(static_cast<std::size_t>(size()));
    to_host(std::span(values));
    return values;
  }
}

/// Copies row-major elements of `type` to a device.
array from_bytes(std::span<const std::byte> bytes, dtype type, const dims& shape,
                 const device& target = default_device());

template <class Range>
concept host_range =
    std::ranges::contiguous_range<Range> && element<std::ranges::range_value_t<Range>>;

/// Copies row-major `values` to a device. They can be changed as soon as this returns.
template <host_range Range>
array from_host(const Range& values, const dims& shape, const device& target = default_device()) {
  return from_bytes(std::as_bytes(std::span(values)), dtype_of<std::ranges::range_value_t<Range>>,
                    shape, target);
}

template <host_range Range>
array from_host(const Range& values, const device& target = default_device()) {
  return from_host(values, {std::ranges::size(values)}, target);
}

template <element T>
array from_host(std::initializer_list<T> values, const dims& shape,
                const device& target = default_device()) {
  return from_host(std::span(values), shape, target);
}

template <element T>
array from_host(std::initializer_list<T> values, const device& target = default_device()) {
  return from_host(std::span(values), target);
}

}  // namespace claret
