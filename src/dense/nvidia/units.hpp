#pragma once

#include "dense/tiling.hpp"

namespace claret::detail {

/// Whether `way`, which is `warps` or a later one, works for real elements of `type`. The driver
/// documents none of what those skeletons use, so the first call tries them on a small product.
/// `CLARET_MATRIX_UNITS=0` turns them off.
bool has_matrix_units(device_state& device, method way, dtype type);

}  // namespace claret::detail
