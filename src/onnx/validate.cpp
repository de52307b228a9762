#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

constexpr std::int64_t newest_opset = 21;

std::optional<std::string> objection(const operator_row& row, const node& op) try {
  if (row.screen != nullptr) row.screen(op);
  return std::nullopt;
} catch (const unsupported& problem) {
  return problem.what();
} catch (const input_error& problem) {
  reject("{}: {}", title_of(op), problem.what());
}

void require_support(const graph& net) {
  std::set<std::string> missing;
  for (const node& op : net.nodes) {
    if (!is_standard(net, op)) continue;
    const operator_row* const row = find_operator(op);
    if (row == nullptr) {
      missing.insert(op.domain.empty() ? op.type : op.domain + "." + op.type);
    } else if (op.outputs.size() > row->most_outputs) {
      missing.insert(fmt::format("{} with {} outputs", op.type, op.outputs.size()));
    } else if (op.opset < 1) {
      reject("the model does not say which opset it uses");
    } else if (op.opset > newest_opset) {
      missing.insert(fmt::format("opset {} (the newest is {})", op.opset, newest_opset));
    } else if (const std::optional<std::string> cause = objection(*row, op)) {
      missing.insert(fmt::format("{} ({})", op.type, *cause));
    }
  }
  if (!missing.empty())
    reject<unsupported>("the model uses unsupported operators: {}", fmt::join(missing, ", "));
}

// For each tensor the number of the node that makes it, or -1.
std::unordered_map<std::string, int> makers_in(const graph& net) {
  std::unordered_map<std::string, int> makers{{"", -1}};
  const auto define = [&](const std::string& name, int maker) {
    if (!name.empty() && !makers.emplace(name, maker).second)
      reject("the tensor '{}' is defined twice", name);
  };
  for (const auto& [name, constant] : net.constants) define(name, -1);
  for (const port& input : net.inputs) define(input.name, -1);
  for (int index = 0; index < std::ssize(net.nodes); ++index) {
    for (const std::string& name : net.nodes[index].outputs) define(name, index);
  }
  return makers;
}

// Kahn's algorithm, which here keeps the order of a file that is sorted already.
void sort_nodes(graph& net) {
  const std::unordered_map<std::string, int> makers = makers_in(net);
  for (const port& output : net.outputs) {
    if (output.name.empty() || !makers.contains(output.name))
      reject("nothing defines the output '{}'", output.name);
  }
  std::vector<std::vector<int>> readers(net.nodes.size());
  std::vector<int> awaited(net.nodes.size());
  std::set<int> ready;
  for (int index = 0; index < std::ssize(net.nodes); ++index) {
    for (const std::string& name : net.nodes[index].inputs) {
      const auto maker = makers.find(name);
      if (maker == makers.end())
        reject("nothing defines '{}', which {} reads", name, title_of(net.nodes[index]));
      if (maker->second < 0) continue;
      readers[maker->second].push_back(index);
      ++awaited[index];
    }
    if (awaited[index] == 0) ready.insert(index);
  }
  std::vector<node> sorted;
  while (!ready.empty()) {
    const int next = ready.extract(ready.begin()).value();
    sorted.push_back(std::move(net.nodes[next]));
    for (const int reader : readers[next]) {
      if (--awaited[reader] == 0) ready.insert(reader);
    }
  }
  const auto stuck = std::ranges::find_if(awaited, [](int count) { return count > 0; });
  if (stuck != awaited.end())
    reject("the graph has a cycle, on which {} depends",
           title_of(net.nodes[stuck - awaited.begin()]));
  net.nodes = std::move(sorted);
}

}  // namespace

void validate(graph& net) {
  require_support(net);
  sort_nodes(net);
}

}  // namespace claret::onnx
