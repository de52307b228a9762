#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace claret::detail {

/// Most of PoCL's time for a small kernel goes into reading 18,000 lines of declarations. This
/// option makes it skip them.
inline constexpr std::string_view without_builtins_option = " -D_OPENCL_H_";

/// Declarations of just those built-in functions that `source` names, each with all its overloads.
/// Nothing if the source may need others.
std::optional<std::string> builtin_declarations(std::string_view source);

}  // namespace claret::detail
