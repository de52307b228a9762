#pragma once

#include <span>
#include <vector>

#include "runtime/device_state.hpp"
#include "runtime/program_cache.hpp"

namespace claret::detail {

/// The program for each source. Those that need the compiler are built side by side.
std::vector<program_ptr> programs_for(device_state& device,
                                      std::span<const program_source* const> sources);

}  // namespace claret::detail
