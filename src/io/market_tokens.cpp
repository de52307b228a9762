#include "io/market_tokens.hpp"

#include <algorithm>
#include <cmath>

namespace claret::detail {

std::string quoted_excerpt(std::string_view text) {
  constexpr std::size_t most = 40;
  std::string shown(text.substr(0, most));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("\"{}{}\"", shown, text.size() > most ? "..." : "");
}

std::string_view market_tokens::word(std::string_view what) {
  if (at_end()) lines_.refuse("{} is missing", what);
  const std::string_view found(rest_.begin(), std::ranges::find_if(rest_, is_space));
  rest_.remove_prefix(found.size());
  return found;
}

std::string market_tokens::lowercase_word(std::string_view what) {
  std::string text(word(what));
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

void market_tokens::refuse_rest() {
  lines_.refuse("{} follows where the line should end", quoted_excerpt(word("")));
}

// A leading plus, Fortran's D for the exponent, and magnitudes beyond the range of a double.
void market_tokens::read_unusual(std::string_view what, double& value) {
  const std::string written = lowercase_word(what);
  std::string text = written.substr(written.starts_with('+') && !written.starts_with("+-") ? 1 : 0);
  std::ranges::replace(text, 'd', 'e');
  const auto [stop, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (status == std::errc::invalid_argument || stop != text.data() + text.size())
    lines_.refuse("{} is {}, which is not a number", what, quoted_excerpt(written));
  if (status == std::errc()) return;
  if (!text.contains("e-"))
    lines_.refuse("{} is {}, which is beyond the range of a double", what, quoted_excerpt(written));
  value = text.starts_with('-') ? -0.0 : 0.0;
}

// Integers written as floats, as far as those are exact.
void market_tokens::read_unusual(std::string_view what, std::int64_t& value) {
  double number = 0;
  read_unusual(what, number);
  if (number != std::trunc(number) || std::abs(number) >= 0x1p53)
    lines_.refuse("{} is {}, which is not an integer of 64 bits", what, number);
  value = static_cast<std::int64_t>(number);
}

}  // namespace claret::detail
