#include "onnx/interpreter.hpp"

#include <algorithm>

#include "claret/eval.hpp"
#include "claret/shape.hpp"
#include "onnx/custom.hpp"
#include "onnx/operators/table.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

class interpreter {
 public:
  interpreter(const graph& net, bool can_wait)
      : net_(net), can_wait_(can_wait), readers_(reader_counts(net)) {}

  std::vector<expr> run(const std::vector<expr>& inputs) {
    for (std::size_t index = 0; index < inputs.size(); ++index)
      live_.emplace(net_.inputs[index].name, inputs[index]);
    for (const node& op : net_.nodes) step(op);
    std::vector<expr> outputs;
    outputs.reserve(net_.outputs.size());
    for (const port& output : net_.outputs) outputs.push_back(copy(find(output.name).data));
    return outputs;
  }

 private:
  value& find(const std::string& name) {
    const auto found = live_.find(name);
    if (found != live_.end()) return found->second;
    return live_.emplace(name, net_.constants.at(name)).first->second;
  }

  void step(const node& op) {
    const label named(title_of(op));
    std::vector<value*> inputs;
    bool is_constant = true;
    for (const std::string& name : op.inputs) {
      inputs.push_back(name.empty() ? nullptr : &find(name));
      is_constant &= name.empty() || inputs.back()->constant;
    }
    for (value* input : inputs) {
      if (!is_constant && input != nullptr && input->constant) materialize(*input);
    }
    values results = apply(call(net_, op, inputs, [this] { settle(); }));
    for (const std::string& name : op.inputs) {
      if (--readers_[name] == 0) live_.erase(name);
    }
    for (std::size_t index = 0; index < op.outputs.size(); ++index) {
      const std::string& name = op.outputs[index];
      results[index].constant |= is_constant;
      if (!name.empty() && readers_[name] > 0) live_.emplace(name, std::move(results[index]));
    }
  }

  // Evaluates all that is still needed, not just what was asked for, or that would run twice.
  void settle() {
    if (!can_wait_) throw needs_values();
    std::vector<value*> pending;
    for (const port& input : net_.inputs) add_pending(input.name, pending);
    for (const node& op : net_.nodes) {
      for (const std::string& name : op.outputs) add_pending(name, pending);
    }
    std::vector<expr> lazy;
    lazy.reserve(pending.size());
    for (const value* tensor : pending) lazy.push_back(tensor->data);
    const std::vector<array> computed = eval(std::move(lazy));
    for (std::size_t index = 0; index < pending.size(); ++index) {
      pending[index]->data = computed[index];
      pending[index]->stored.reset();
    }
  }

  void add_pending(const std::string& name, std::vector<value*>& pending) {
    const auto found = live_.find(name);
    if (found != live_.end() && !found->second.constant) pending.push_back(&found->second);
  }

  const graph& net_;
  bool can_wait_;
  value_map live_;
  std::unordered_map<std::string, int> readers_;  // Those that have yet to run.
};

}  // namespace

values apply(const call& c) try {
  const operator_set::entry* const custom = c.net.options.operators.find(c.op);
  values results = custom != nullptr ? apply_custom(*custom, c) : find_operator(c.op)->apply(c);
  if (results.size() < c.op.outputs.size())
    reject("it has {} outputs, but its operator gave {}", c.op.outputs.size(), results.size());
  return results;
} catch (const unsupported& problem) {
  reject<unsupported>("{}: {}", title_of(c.op), problem.what());
} catch (const input_error& problem) {
  reject("{}: {}", title_of(c.op), problem.what());
}

std::vector<expr> interpret(const graph& net, const std::vector<expr>& inputs, bool can_wait) {
  return interpreter(net, can_wait).run(inputs);
}

}  // namespace claret::onnx
