#pragma once

#include <string_view>

#include "graph/operation.hpp"

namespace claret::detail {

/// The row that replaces the operation `name` on f32 or f64 on a CPU, or null.
const operation* cpu_operation(std::string_view name, dtype type);

}  // namespace claret::detail
