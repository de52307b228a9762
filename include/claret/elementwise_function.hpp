#pragma once

#include <concepts>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "claret/eval.hpp"

namespace claret {

/// A function of scalars in OpenCL C, which broadcasts and fuses like a built-in operation.
///
///     cr::elementwise_function mish("mish", "T mish(T x) { return x * tanh(log1p(exp(x))); }");
///
/// Operands are converted to the types of its parameters. `T` is the common type of the operands
/// that have it. The source may also hold helper functions, constants and macros.
class elementwise_function {
 public:
  elementwise_function(std::string_view name, std::string_view source);

  template <std::convertible_to<expr>... Operands>
  expr operator()(Operands&&... operands) const {
    return apply(detail::expr_list(std::forward<Operands>(operands)...));
  }
  expr apply(std::vector<expr> operands) const;

 private:
  class state;
  std::shared_ptr<state> state_;
};

}  // namespace claret
