#pragma once

#include <charconv>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/line_reader.hpp"

namespace claret::detail {

/// The words and numbers of a Matrix Market file, line by line. `what` names a token for errors.
class market_tokens {
 public:
  explicit market_tokens(line_reader& lines) : lines_(lines) {}

  void start(std::string_view line) { rest_ = line; }

  /// Moves to the next line that is neither blank nor a comment. False at the end of the file.
  bool next_line() {
    while (const auto line = lines_.next()) {
      rest_ = *line;
      if (!at_end() && rest_.front() != '%') return true;
    }
    return false;
  }

  bool at_end() {
    rest_ = {std::ranges::find_if_not(rest_, is_space), rest_.end()};
    return rest_.empty();
  }

  /// Refuses anything but a comment in the rest of the line.
  void finish_line() {
    if (!at_end() && rest_.front() != '%') refuse_rest();
  }

  std::string lowercase_word(std::string_view what);

  template <class Number>
  Number number(std::string_view what) {
    Number value{};
    at_end();
    const char* const end = std::to_address(rest_.end());
    const auto [stop, status] = std::from_chars(std::to_address(rest_.begin()), end, value);
    if (status == std::errc() && (stop == end || is_space(*stop))) {
      rest_ = {stop, end};
    } else {
      read_unusual(what, value);
    }
    return value;
  }

  /// An integer from `least` to `most`.
  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most) {
    const auto value = number<std::int64_t>(what);
    if (value < least || value > most)
      lines_.refuse("{} is {}, but must be from {} to {}", what, value, least, most);
    return value;
  }

 private:
  static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  std::string_view word(std::string_view what);
  [[gnu::noinline]] void read_unusual(std::string_view what, double& value);
  [[gnu::noinline]] void read_unusual(std::string_view what, std::int64_t& value);
  [[noreturn, gnu::noinline]] void refuse_rest();

  line_reader& lines_;
  std::string_view rest_;
};

/// The front of `text` in quotes, with anything unprintable replaced.
std::string quoted_excerpt(std::string_view text);

}  // namespace claret::detail
