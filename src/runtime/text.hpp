#pragma once

#include <string>
#include <string_view>

namespace claret::detail {

constexpr std::size_t absent = std::string_view::npos;

inline std::string replace_all(std::string_view text, std::string_view word,
                               std::string_view with) {
  std::string result;
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word)) {
    result.append(text.substr(0, at)).append(with);
    text.remove_prefix(at + word.size());
  }
  return result.append(text);
}

}  // namespace claret::detail
