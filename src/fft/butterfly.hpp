#pragma once

#include <cstdint>
#include <string>

#include "claret/dtype.hpp"

namespace claret::detail::fourier {

/// The OpenCL function `butterfly_RADIX(point_t* v)`: a forward transform of `radix` points in
/// straight-line code, with constants as precise as `real`.
std::string butterfly_source(std::int64_t radix, dtype real);

}  // namespace claret::detail::fourier
