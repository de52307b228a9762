#pragma once

#include <vector>

#include "claret/array.hpp"

namespace claret::detail {

/// Real numbers as f32, f64, c64 or c128. They are rounded on the host, since a device may lack
/// f64.
array from_doubles(const std::vector<double>& values, const dims& shape, dtype type,
                   const device& home);

}  // namespace claret::detail
