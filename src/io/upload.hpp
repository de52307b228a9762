#pragma once

#include <complex>
#include <type_traits>
#include <vector>

#include "claret/array.hpp"

namespace claret::detail {

/// Parsed numbers, in single precision on a device without f64. It frees the host's copy, which
/// keeps the peak of memory low.
template <class Value>
array upload(std::vector<Value>&& source, const dims& shape, const device& target) {
  const std::vector<Value> values = std::move(source);
  if constexpr (!std::is_integral_v<Value>) {
    if (!target.info().f64) {
      using single = std::conditional_t<std::is_same_v<Value, double>, float, std::complex<float>>;
      return from_host(std::vector<single>(values.begin(), values.end()), shape, target);
    }
  }
  return from_host(values, shape, target);
}

}  // namespace claret::detail
