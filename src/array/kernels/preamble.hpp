#pragma once

#include <string>
#include <string_view>

#include "claret/program.hpp"

namespace claret::detail {

/// What goes in front of `text`: the macros of each type parameter, those for `iterate`'s guard,
/// and the definitions.
std::string preamble(std::string_view text, const program_options& options,
                     const device_info& device);

}  // namespace claret::detail
