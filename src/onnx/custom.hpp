#pragma once

#include "onnx/call.hpp"

namespace claret::onnx {

/// The results of a node whose operator the user has registered.
values apply_custom(const operator_set::entry& custom, const call& c);

}  // namespace claret::onnx
