#pragma once

#include <fmt/core.h>

#include <utility>

#include "claret/onnx.hpp"

namespace claret::onnx {

/// Throws an `Error` that says what is wrong with a model or its inputs.
template <class Error = input_error, class... Parts>
[[noreturn]] void reject(fmt::format_string<Parts...> message, Parts&&... parts) {
  throw Error(fmt::format(message, std::forward<Parts>(parts)...));
}

}  // namespace claret::onnx
