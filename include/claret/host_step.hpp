#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <utility>

#include "claret/array.hpp"

namespace claret {

namespace detail {
class host_step_state;
}

/// A function that runs on the host between kernels, as an exchange with other processes does.
///
/// Inside `compile` and `iterate`, a call runs once in each replay, in the order in which the calls
/// were written, even if nothing uses its result. Anywhere else it runs at once. A loop with a host
/// step has no surplus steps. One thread at a time may use it.
class host_step {
 public:
  /// Reads the row-major `values` and fills `result`. Both have elements of `type`.
  using function = std::function<void(dtype type, std::span<const std::byte> values,
                                      std::span<std::byte> result)>;

  explicit host_step(function work, const device& home = default_device());

  /// The result, which has this shape.
  expr operator()(const expr& values, const dims& shape) const;

  /// The result and `meanwhile`, which the device computes while the function runs.
  std::pair<expr, expr> operator()(const expr& values, const dims& shape,
                                   const expr& meanwhile) const;

 private:
  std::shared_ptr<detail::host_step_state> state_;
};

}  // namespace claret
