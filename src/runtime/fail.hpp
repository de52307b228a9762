#pragma once

#include <fmt/core.h>

#include <utility>

#include "claret/error.hpp"

namespace claret::detail {

/// Throws an `Error` with a formatted message.
template <class Error = input_error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace claret::detail
