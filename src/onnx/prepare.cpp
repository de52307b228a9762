#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/nn.hpp"
#include "onnx/interpreter.hpp"

namespace claret::onnx {
namespace {

// The node's inputs from `first` on, if all are constants. Those left out are null.
std::optional<std::vector<value*>> constant_inputs(graph& net, const node& op, std::size_t first) {
  std::vector<value*> inputs(op.inputs.size());
  for (std::size_t index = first; index < inputs.size(); ++index) {
    if (op.inputs[index].empty()) continue;
    const auto found = net.constants.find(op.inputs[index]);
    if (found == net.constants.end()) return std::nullopt;
    inputs[index] = &found->second;
  }
  return inputs;
}

void fold_constants(graph& net) {
  std::vector<node> remaining;
  for (node& op : net.nodes) {
    const auto inputs = constant_inputs(net, op, 0);
    if (!inputs) {
      remaining.push_back(std::move(op));
      continue;
    }
    values results = apply(call(net, op, *inputs, {}));
    for (std::size_t index = 0; index < op.outputs.size(); ++index) {
      results[index].constant = true;
      net.constants.emplace(op.outputs[index], std::move(results[index]));
    }
  }
  net.nodes = std::move(remaining);
}

// Adds a constant that one node owns, and returns a name that no file can have given.
std::string add_constant(graph& net, const expr& data) {
  std::string name = fmt::format("{}{}", '\0', net.constants.size());
  net.constants.emplace(name, data).first->second.constant = true;
  return name;
}

// Whether it did. Nodes that are malformed stay as they are, and are refused when they run.
bool fold_into_conv(graph& net, node& conv, const node& norm) {
  const auto weights = constant_inputs(net, conv, 1);
  const auto statistics = constant_inputs(net, norm, 1);
  if (!weights || !statistics) return false;
  const call c(net, conv, *weights, {});
  const call n(net, norm, *statistics, {});
  if (!c.has(1) || c[1].ndim() < 3) return false;
  const dims channels{c[1].shape()[0]};
  const auto suits = [&](int index) { return n.has(index) && n[index].shape() == channels; };
  if (!std::ranges::all_of(dims{1, 2, 3, 4}, suits) || (c.has(2) && c[2].shape() != channels))
    return false;

  const expr factor = n[1] / sqrt(n[4] + norm.real("epsilon", 1e-5));
  const expr scaled = astype(c[1] * per_channel(factor, c[1].ndim() + 1), c[1].dtype());
  const expr bias = astype(((c.input_or(2, 0) - n[3]) * factor) + n[2], c[1].dtype());
  conv.inputs = {conv.inputs[0], add_constant(net, scaled), add_constant(net, bias)};
  conv.outputs = norm.outputs;
  conv.name += "' with " + norm.type + " '" + norm.name;
  return true;
}

void fold_batch_norms(graph& net) {
  std::unordered_map<std::string, int> readers = reader_counts(net);
  std::unordered_map<std::string, std::size_t> convs;  // By their results.
  std::vector<node> remaining;
  for (node& op : net.nodes) {
    if (op.type == "BatchNormalization" && is_standard(net, op) && !op.inputs.empty()) {
      const auto conv = convs.find(op.inputs[0]);
      const bool is_alone = conv != convs.end() && readers[conv->first] == 1;
      if (is_alone && fold_into_conv(net, remaining[conv->second], op)) continue;
    }
    if (op.type == "Conv" && is_standard(net, op)) convs[op.outputs[0]] = remaining.size();
    remaining.push_back(std::move(op));
  }
  net.nodes = std::move(remaining);
}

// Whether a convolution has constant weights, and a constant bias for each of its channels.
bool has_constant_bias(graph& net, const node& conv) {
  const auto inputs = constant_inputs(net, conv, 1);
  if (!inputs) return false;
  const call c(net, conv, *inputs, {});
  return c.has(1) && c.has(2) && c[1].ndim() > 2 && c[2].shape() == dims{c[1].shape()[0]};
}

// Where two convolutions are only added up, one bias does for both.
void join_biases(graph& net) {
  std::unordered_map<std::string, int> readers = reader_counts(net);
  std::unordered_map<std::string, node*> convs;  // By their results.
  for (node& op : net.nodes) {
    if (!is_standard(net, op)) continue;
    if (op.type == "Conv" && readers[op.outputs[0]] == 1 && has_constant_bias(net, op))
      convs[op.outputs[0]] = &op;
    if (op.type != "Add" || op.inputs.size() != 2) continue;
    if (!convs.contains(op.inputs[0]) || !convs.contains(op.inputs[1])) continue;
    std::vector<std::string>& first = convs[op.inputs[0]]->inputs;
    std::vector<std::string>& second = convs[op.inputs[1]]->inputs;
    const auto data = [&](const std::string& name) { return net.constants.at(name).data; };
    if (data(first[1]).ndim() != data(second[1]).ndim() ||
        data(first[2]).shape() != data(second[2]).shape())
      continue;
    first[2] = add_constant(net, data(first[2]) + data(second[2]));
    second.resize(2);
  }
}

// Gives convolutions and products their weights in the type and order that they read, lazily.
void arrange_weights(graph& net) {
  for (const node& op : net.nodes) {
    const bool is_conv = op.type == "Conv";
    const bool has_weights =
        is_conv || op.type == "ConvTranspose" || op.type == "MatMul" || op.type == "Gemm";
    if (!has_weights || !is_standard(net, op)) continue;
    for (std::size_t index = 0; index < std::min<std::size_t>(op.inputs.size(), 2); ++index) {
      const auto found = net.constants.find(op.inputs[index]);
      if (found == net.constants.end()) continue;
      value& weights = found->second;
      const expr narrow =
          astype(weights.data, stored_type(weights.data.dtype(), net.options.precision));
      const bool packs = is_conv && index == 1 && narrow.ndim() > 2;
      weights.stored = packs ? pack_conv_weights(narrow) : narrow;
    }
  }
}

void compute_together(const std::vector<value*>& constants) {
  std::vector<expr> lazy;
  lazy.reserve(constants.size());
  for (const value* each : constants) lazy.push_back(each->stored.value_or(each->data));
  const std::vector<array> computed = eval(std::move(lazy));
  for (std::size_t index = 0; value* each : constants) {
    if (each->stored) each->stored = computed[index];
    each->data = astype(computed[index++], each->data.dtype());
  }
}

// A GPU's driver builds the kernels of one evaluation side by side. Constants of one size would
// merge into new kernels, so each round takes one of each size.
void compute_constants(graph& net) {
  std::vector<std::vector<value*>> rounds;
  std::map<std::int64_t, std::size_t> earlier;  // By size.
  for (auto& [name, constant] : net.constants) {
    if (!constant.stored && !constant.known.empty()) continue;
    const std::size_t round =
        net.device.info().gpu_skeletons ? earlier[constant.data.size()]++ : rounds.size();
    if (round == rounds.size()) rounds.emplace_back();
    rounds[round].push_back(&constant);
  }
  for (const std::vector<value*>& round : rounds) compute_together(round);
}

}  // namespace

void prepare(graph& net) {
  fold_constants(net);
  fold_batch_norms(net);
  join_biases(net);
  const std::unordered_map<std::string, int> readers = reader_counts(net);
  std::erase_if(net.constants, [&](const auto& entry) { return !readers.contains(entry.first); });
  arrange_weights(net);
  compute_constants(net);
}

}  // namespace claret::onnx
