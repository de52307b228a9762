#include "onnx/graph.hpp"

#include <fmt/core.h>

namespace claret::onnx {

bool is_standard(const graph& net, const node& op) {
  return net.options.operators.find(op) == nullptr;
}

std::unordered_map<std::string, int> reader_counts(const graph& net) {
  std::unordered_map<std::string, int> counts;
  for (const node& op : net.nodes) {
    for (const std::string& name : op.inputs) ++counts[name];
  }
  for (const port& output : net.outputs) ++counts[output.name];
  return counts;
}

std::string canonical_domain(const std::string& domain) {
  return domain == "ai.onnx" ? "" : domain;
}

std::string title_of(const node& op) { return fmt::format("{} '{}'", op.type, op.name); }

}  // namespace claret::onnx
