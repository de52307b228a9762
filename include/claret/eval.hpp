#pragma once

#include <array>
#include <concepts>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "claret/array.hpp"

namespace claret {

namespace detail {

template <class... Values>
std::vector<expr> expr_list(Values&&... values) {
  std::vector<expr> list;
  list.reserve(sizeof...(values));
  (list.emplace_back(std::forward<Values>(values)), ...);
  return list;
}

template <std::size_t Count>
auto array_tuple(std::vector<array> arrays) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::tuple(std::move(arrays[Index])...);
  }(std::make_index_sequence<Count>());
}

}  // namespace detail

/// Enqueues several results together, so that they share kernels.
std::vector<array> eval(std::vector<expr> values);

/// One array for one expression, and a tuple for more.
template <std::convertible_to<expr>... Values>
auto eval(Values&&... values) {
  if constexpr (sizeof...(values) == 1) {
    return array(expr(std::forward<Values>(values))...);
  } else {
    return detail::array_tuple<sizeof...(values)>(
        eval(detail::expr_list(std::forward<Values>(values)...)));
  }
}

/// The kernels that `eval` would launch: what each computes, why it starts there, and its source.
std::string explain(std::vector<expr> values);

template <std::convertible_to<expr>... Values>
std::string explain(Values&&... values) {
  return explain(detail::expr_list(std::forward<Values>(values)...));
}

}  // namespace claret
