#pragma once

#include <exception>
#include <vector>

#include "onnx/call.hpp"

namespace claret::onnx {

/// A node needs the values of a tensor, which do not exist while the model is being traced.
struct needs_values : std::exception {};

/// The results of one node, by the standard operator or the user's. Errors name the node.
values apply(const call& c);

/// The model's outputs as expressions of its inputs. If it `can_wait`, it evaluates whatever a node
/// needs the values of; otherwise it throws `needs_values`.
std::vector<expr> interpret(const graph& net, const std::vector<expr>& inputs, bool can_wait);

}  // namespace claret::onnx
