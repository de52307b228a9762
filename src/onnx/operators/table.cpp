#include "onnx/operators/table.hpp"

#include <map>

namespace claret::onnx {

operator_row::operator_row(std::string_view type, std::function<value(const call&)> function)
    : operator_row(type, 1,
                   [only = std::move(function)](const call& c) { return values{only(c)}; }) {}

operator_row operator_row::screened_by(void (*check)(const node&)) && {
  screen = check;
  return std::move(*this);
}

const operator_row* find_operator(const node& op) {
  static const auto table = [] {
    std::map<std::string_view, operator_row> rows;
    for (const auto part : {detection_operators, elementwise_operators, indexing_operators,
                            layer_operators, normalization_operators, quantization_operators,
                            reduction_operators, resize_operators, shape_operators}) {
      for (const operator_row& row : part()) rows.emplace(row.type, row);
    }
    return rows;
  }();
  const auto found = table.find(op.type);
  return op.domain.empty() && found != table.end() ? &found->second : nullptr;
}

}  // namespace claret::onnx
