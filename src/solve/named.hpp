#pragma once

#include <string>
#include <string_view>

#include "runtime/fail.hpp"

namespace claret::detail {

/// The place of the row with this `name`. `what` says what the table lists, for the error.
template <class Table>
std::size_t place_named(const Table& table, std::string_view name, std::string_view what) {
  std::string known;
  for (std::size_t place = 0; place < table.size(); ++place) {
    if (table[place].name == name) return place;
    known.append(place == 0 ? "" : ", ").append(table[place].name);
  }
  fail("there is no {} \"{}\"; the choices are {}", what, name, known);
}

}  // namespace claret::detail
