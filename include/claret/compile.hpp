#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

#include "claret/eval.hpp"

namespace claret {

namespace detail {

/// The plans of one function, one for each form of its arguments.
class trace_cache {
 public:
  using function = std::function<std::vector<expr>(const std::vector<expr>&)>;

  trace_cache();
  std::vector<array> call(std::vector<expr> arguments, const function& body) const;

 private:
  struct entries;
  std::shared_ptr<entries> entries_;
};

template <class Result>
concept tuple_result = requires { std::tuple_size<Result>::value; };

template <class Result>
std::vector<expr> flatten_result(Result result) {
  if constexpr (tuple_result<Result>) {
    return std::apply([](auto&... parts) { return expr_list(std::move(parts)...); }, result);
  } else if constexpr (std::ranges::range<Result>) {
    return {result.begin(), result.end()};
  } else {
    return expr_list(std::move(result));
  }
}

template <class Result>
auto shape_like_result(std::vector<array> arrays) {
  if constexpr (tuple_result<Result>) {
    return array_tuple<std::tuple_size_v<Result>>(std::move(arrays));
  } else if constexpr (std::ranges::range<Result>) {
    return arrays;
  } else {
    return std::move(arrays.front());
  }
}

}  // namespace detail

/// A function of arrays and numbers that is traced once for each form of its arguments, and from
/// then on replayed. It returns an array, or a tuple or vector of them, as the function does.
template <class Function>
class compiled {
 public:
  explicit compiled(Function function) : function_(std::move(function)) {}

  template <std::convertible_to<expr>... Arguments>
  auto operator()(Arguments&&... arguments) const {
    return call(detail::expr_list(std::forward<Arguments>(arguments)...),
                [&](const std::vector<expr>& traced) {
                  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
                    return function_(traced[Index]...);
                  }(std::index_sequence_for<Arguments...>());
                });
  }

  /// For a function that takes a `std::vector<expr>`.
  template <std::same_as<std::vector<expr>> List>
  auto operator()(List arguments) const {
    return call(std::move(arguments), std::cref(function_));
  }

 private:
  template <class Body>
  auto call(std::vector<expr> arguments, const Body& body) const {
    using result = decltype(body(arguments));
    return detail::shape_like_result<result>(cache_.call(
        std::move(arguments),
        [&](const std::vector<expr>& traced) { return detail::flatten_result(body(traced)); }));
  }

  Function function_;
  detail::trace_cache cache_;
};

/// Whole statements inside `function` fuse with each other. What it captures is frozen when it is
/// traced, so pass whatever changes as an argument.
template <class Function>
compiled<Function> compile(Function function) {
  return compiled<Function>(std::move(function));
}

}  // namespace claret
