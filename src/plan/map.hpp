#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "codegen/kernel_writer.hpp"

namespace claret::detail {

/// Writes the hook with the given name and form.
using visit_writer = std::function<void(kernel_writer&, std::string_view, const hook_form&)>;

/// A launch that calls a hook once for each of `size` elements, at the speed of memory.
void emit_visits(stage& out, std::string name, std::int64_t size, const visit_writer& write_hook);

/// The fewest work-groups among which a CPU skeleton should share this many elements.
std::int64_t cpu_threads_for(const device_info& device, std::int64_t elements);

/// The launch of a CPU skeleton whose work-groups each take `share` of the `tasks` in order; both
/// become arguments. The tasks together touch about this many elements.
grid share_among_threads(kernel_writer& kernel, const device_info& device, std::int64_t tasks,
                         std::int64_t elements);

std::int64_t power_of_two_from(std::int64_t least);

/// The launch for a group without an anchor.
void emit_map(stage& out);

/// A launch for the group's scalar members, unless an earlier one has stored them.
void emit_unclaimed_scalars(stage& out);

}  // namespace claret::detail
