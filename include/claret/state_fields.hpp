#pragma once

#include <concepts>
#include <cstddef>
#include <ranges>
#include <type_traits>
#include <vector>

#include "claret/array.hpp"

namespace claret::detail {

struct any_field {
  template <class T>
    requires(std::is_default_constructible_v<T>)
  operator T() const;
};

template <class Aggregate, class... Known>
constexpr std::size_t field_count() {
  if constexpr (requires { Aggregate{Known{}..., any_field{}}; }) {
    return field_count<Aggregate, Known..., any_field>();
  } else {
    return sizeof...(Known);
  }
}

template <class State>
void collect_fields(State& state, std::vector<array*>& found);

template <class State>
void collect_members(State& state, std::vector<array*>& found) {
  constexpr std::size_t count = field_count<State>();
  static_assert(count >= 1 && count <= 16, "a state has 1 to 16 members; nest structs for more");
  const auto collect = [&](auto&... members) { (collect_fields(members, found), ...); };
  if constexpr (count == 1) {
    auto& [a] = state;
    collect(a);
  } else if constexpr (count == 2) {
    auto& [a, b] = state;
    collect(a, b);
  } else if constexpr (count == 3) {
    auto& [a, b, c] = state;
    collect(a, b, c);
  } else if constexpr (count == 4) {
    auto& [a, b, c, d] = state;
    collect(a, b, c, d);
  } else if constexpr (count == 5) {
    auto& [a, b, c, d, e] = state;
    collect(a, b, c, d, e);
  } else if constexpr (count == 6) {
    auto& [a, b, c, d, e, f] = state;
    collect(a, b, c, d, e, f);
  } else if constexpr (count == 7) {
    auto& [a, b, c, d, e, f, g] = state;
    collect(a, b, c, d, e, f, g);
  } else if constexpr (count == 8) {
    auto& [a, b, c, d, e, f, g, h] = state;
    collect(a, b, c, d, e, f, g, h);
  } else if constexpr (count == 9) {
    auto& [a, b, c, d, e, f, g, h, i] = state;
    collect(a, b, c, d, e, f, g, h, i);
  } else if constexpr (count == 10) {
    auto& [a, b, c, d, e, f, g, h, i, j] = state;
    collect(a, b, c, d, e, f, g, h, i, j);
  } else if constexpr (count == 11) {
    auto& [a, b, c, d, e, f, g, h, i, j, k] = state;
    collect(a, b, c, d, e, f, g, h, i, j, k);
  } else if constexpr (count == 12) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l] = state;
    collect(a, b, c, d, e, f, g, h, i, j, k, l);
  } else if constexpr (count == 13) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m] = state;
    collect(a, b, c, d, e, f, g, h, i, j, k, l, m);
  } else if constexpr (count == 14) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = state;
    collect(a, b, c, d, e, f, g, h, i, j, k, l, m, n);
  } else if constexpr (count == 15) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o] = state;
    collect(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
  } else if constexpr (count == 16) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = state;
    collect(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
  }
}

/// Finds the arrays in an array, or in vectors and plain structs of them.
template <class State>
void collect_fields(State& state, std::vector<array*>& found) {
  if constexpr (std::same_as<State, array>) {
    found.push_back(&state);
  } else if constexpr (std::ranges::range<State>) {
    for (auto& member : state) collect_fields(member, found);
  } else {
    static_assert(std::is_aggregate_v<State>, "a state holds nothing but arrays");
    collect_members(state, found);
  }
}

}  // namespace claret::detail
