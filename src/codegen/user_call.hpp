#pragma once

#include <vector>

#include "codegen/function_library.hpp"

namespace claret::detail {

/// A user's scalar function on each lane of the operands, which are names.
value call_user_function(function_library& library, const operation& op,
                         const std::vector<value>& operands, dtype result, int width);

}  // namespace claret::detail
