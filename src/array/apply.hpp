#pragma once

#include <utility>
#include <vector>

#include "claret/array.hpp"
#include "graph/elementwise.hpp"

namespace claret::detail {

/// The row of the operation table with this name, over `operands`.
template <class... Operands>
expr apply(std::string_view name, Operands&... operands) {
  std::vector<node_ptr> inputs;
  inputs.reserve(sizeof...(operands));
  (inputs.push_back(std::move(operands).node()), ...);
  return expr(make_elementwise(operation_named(name), std::move(inputs)));
}

}  // namespace claret::detail
