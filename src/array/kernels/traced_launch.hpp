#pragma once

#include <memory>
#include <span>

#include "array/kernels/arguments.hpp"

namespace claret::detail {

/// Adds a checked launch to the graph that is being traced, and assigns its results to the arrays
/// that it writes.
void record_launch(const std::shared_ptr<kernel_state>& kernel, const device_ptr& device,
                   const launch_range& range, std::span<const kernel_argument> arguments);

}  // namespace claret::detail
