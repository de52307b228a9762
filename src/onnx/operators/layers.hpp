#pragma once

#include "onnx/call.hpp"

namespace claret::onnx {

/// The convolution that the node's attributes describe. The result has its channels last.
expr convolve(const call& c, const expr& x, const expr& weights);

}  // namespace claret::onnx
