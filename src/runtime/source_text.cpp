#include "runtime/source_text.hpp"

#include <algorithm>

#include "runtime/text.hpp"

namespace claret::detail {
namespace {

// Where the string or character literal that opens at `start` ends. None runs past its line.
std::size_t end_of_literal(std::string_view text, std::size_t start) {
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != text[start] && text[at] != '\n') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return at + 1;
}

}  // namespace

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_word);
}

std::vector<std::string_view> identifiers_in(std::string_view text) {
  std::vector<std::string_view> names;
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), is_word);
    end = std::find_if_not(start, text.end(), is_word);
    if (start != end && !is_digit(*start)) names.emplace_back(start, end);
  }
  return names;
}

std::string as_unix_text(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string without_comments(std::string_view source) {
  std::string text(source);
  for (std::size_t at = 0; (at = source.find_first_of("/\"'", at)) != std::string_view::npos;) {
    const std::string_view opening = source.substr(at, 2);
    if (opening != "//" && opening != "/*") {
      at = source[at] == '/' ? at + 1 : end_of_literal(source, at);
      continue;
    }
    const std::string_view closing = opening == "//" ? "\n" : "*/";
    const std::size_t found = source.find(closing, at + 2);
    const std::size_t end = found == std::string_view::npos ? text.size() : found + closing.size();
    for (; at < end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
  }
  return text;
}

}  // namespace claret::detail
