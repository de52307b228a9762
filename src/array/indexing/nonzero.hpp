#pragma once

#include "claret/array.hpp"

namespace claret::detail {

/// `flatnonzero(a)` in the type `index_type_for(a.size())`. It waits for the count alone, so what
/// reads the places can fuse with the kernel that lists them.
expr nonzero_places(const expr& a);

}  // namespace claret::detail
