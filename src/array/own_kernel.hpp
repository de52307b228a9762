#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "claret/kernel.hpp"

namespace claret::detail {

template <class Value>
struct named {
  std::string_view name;
  Value value;
};

/// The kernel `name` of one of claret's own `.cl` files, for the given type parameters and macros.
/// It is built once for each device, and a later call costs one hash of its arguments.
///
///     own_kernel(x.device(), scale_cl, "scale", {{"T", x.dtype()}}, {{"GROUP", 256}})(
///         ndrange::covering(n, 256), x, 2.0, n, out(y, x.shape(), x.dtype()));
///
/// docs/kernels.md lists what comes with a type parameter. A kernel that runs inside `iterate`
/// should have `LOOP_STATUS` as its last parameter, for which the caller passes nothing, and
/// `RETURN_IF_LOOP_ENDED();` as its first statement; without them the loop waits at every step.
kernel own_kernel(const device& target, std::string_view source, std::string_view name,
                  std::initializer_list<named<dtype>> types = {},
                  std::initializer_list<named<std::int64_t>> numbers = {});

}  // namespace claret::detail
