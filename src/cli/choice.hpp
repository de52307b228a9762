#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string_view>
#include <vector>

#include "claret/error.hpp"

namespace claret::cli {

/// The place of the value `given` for `flag` among its `names`, of which there are at least two.
inline std::size_t place_among(std::string_view flag, std::string_view given,
                               const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, given);
  if (found != names.end()) return found - names.begin();
  throw input_error(fmt::format("{} takes {} or {}, not \"{}\"", flag,
                                fmt::join(names.begin(), names.end() - 1, ", "), names.back(),
                                given));
}

/// The choice whose `name_of` is `given`.
template <class Choice>
Choice choice_named(std::string_view flag, std::string_view given,
                    const std::vector<Choice>& choices) {
  std::vector<std::string_view> names;
  std::ranges::transform(choices, std::back_inserter(names),
                         [](Choice choice) { return name_of(choice); });
  return choices[place_among(flag, given, names)];
}

}  // namespace claret::cli
