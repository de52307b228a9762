#pragma once

#include "claret/array.hpp"

namespace claret {

/// The same NCHW tensor of f32 or f16, stored in an RGBA `image2d`: channel `c` of `(n, h, w)` is
/// lane `c % 4` of the pixel `(c / 4 * W + w, n * H + h)`, and spare lanes are zero. Every
/// operation reads it like any other array. If the device has no such image, it is a buffer.
expr to_image(expr tensor);

/// Whether it is a whole tensor in an image, as a kernel's `image2d_t` parameter needs.
bool is_image(const expr& tensor);

}  // namespace claret
