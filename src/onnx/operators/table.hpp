#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string_view>
#include <vector>

#include "onnx/call.hpp"

namespace claret::onnx {

/// One standard operator, in all its versions.
struct operator_row {
  static constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

  /// An operator with one result.
  operator_row(std::string_view type, std::function<value(const call&)> function);

  operator_row(std::string_view type, std::size_t most_outputs,
               std::function<values(const call&)> function)
      : type(type), most_outputs(most_outputs), apply(std::move(function)) {}

  /// This row with a check that throws `unsupported` for the nodes that `apply` cannot take.
  operator_row screened_by(void (*check)(const node&)) &&;

  std::string_view type;
  std::size_t most_outputs;
  std::function<values(const call&)> apply;
  void (*screen)(const node&) = nullptr;  ///< Runs when the model is loaded.
};

using operator_rows = std::vector<operator_row>;

operator_rows detection_operators();
operator_rows elementwise_operators();
operator_rows indexing_operators();
operator_rows layer_operators();
operator_rows normalization_operators();
operator_rows quantization_operators();
operator_rows reduction_operators();
operator_rows resize_operators();
operator_rows shape_operators();

/// Null if claret lacks it.
const operator_row* find_operator(const node& op);

}  // namespace claret::onnx
