#pragma once

#include <string>
#include <string_view>

#include "claret/error.hpp"

namespace claret::detail {

/// Goes before a user's code. NVIDIA would leave a misspelt function to its assembler, which names
/// no line, and sometimes not even the function.
inline constexpr std::string_view require_declarations =
    "#pragma clang diagnostic error \"-Wimplicit-function-declaration\"\n";

/// A comment line which says that the next line is line `line` of the user's `file`. Unlike
/// `#line`, it also counts inside a skipped `#if`, and needs nothing of the driver.
std::string origin_mark(std::string_view file, int line);

/// After this line, the text is claret's again.
std::string end_of_user_code();

bool has_user_code(std::string_view source);

/// Finds the first error in a compiler's `log`, and its place in `source`.
build_report diagnose(std::string log, std::string source, std::string options);

}  // namespace claret::detail
