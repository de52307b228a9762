#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace claret::detail {

bool is_digit(char c);

/// Whether `c` can be part of a name or a number.
bool is_word(char c);

/// Whether `text` is one name in OpenCL C.
bool is_identifier(std::string_view text);

/// Each run of letters, digits and underscores in `text` that does not begin with a digit.
std::vector<std::string_view> identifiers_in(std::string_view text);

/// With line feeds for line ends, and without a byte order mark.
std::string as_unix_text(std::string_view text);

/// Without their line feeds.
std::vector<std::string_view> lines_of(std::string_view text);

/// `source` with blanks in place of its comments, so that lines and columns stay as they are.
std::string without_comments(std::string_view source);

}  // namespace claret::detail
