#pragma once

#include "codegen/scope.hpp"

namespace claret::detail {

/// The elements at `at` of `source`, which lies in an image. Views see an image as its tensor's
/// row-major elements, so they cannot reach the spare lanes.
value load_from_image(const kernel_parts& kernel, scope& body, const node& source, position at);

}  // namespace claret::detail
