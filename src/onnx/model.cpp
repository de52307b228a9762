#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "claret/compile.hpp"
#include "onnx/interpreter.hpp"
#include "onnx/reject.hpp"

namespace claret::onnx {
namespace {

std::string names_of(const std::vector<port>& ports) {
  std::vector<std::string> names;
  names.reserve(ports.size());
  for (const port& each : ports) names.push_back("'" + each.name + "'");
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

std::string describe(const std::vector<port::axis>& shape) {
  std::vector<std::string> axes;
  axes.reserve(shape.size());
  for (const auto& [extent, symbol] : shape)
    axes.push_back(extent ? std::to_string(*extent) : symbol.empty() ? "?" : symbol);
  return fmt::format("({})", fmt::join(axes, ", "));
}

void check_input(const port& wanted, const expr& given, const device& target) {
  if (given.device() != target) {
    reject("the input '{}' is on \"{}\" and the model on \"{}\"; move it with to()", wanted.name,
           given.device().name(), target.name());
  }
  if (wanted.type && given.dtype() != *wanted.type) {
    reject("the input '{}' must be of {}, not {}", wanted.name, name_of(*wanted.type),
           name_of(given.dtype()));
  }
  const auto fits = [](const port::axis& axis, std::int64_t extent) {
    return axis.extent.value_or(extent) == extent;
  };
  if (wanted.shape && !std::ranges::equal(*wanted.shape, given.shape(), fits)) {
    reject("the input '{}' must have the shape {}, not {}", wanted.name, describe(*wanted.shape),
           to_string(given.shape()));
  }
}

}  // namespace

class model::state {
 public:
  explicit state(graph parsed)
      : net_(std::move(parsed)), compiled_([this](const std::vector<expr>& inputs) {
          return interpret(net_, inputs, false);
        }) {
    validate(net_);
    prepare(net_);
  }

  const graph& net() const { return net_; }

  std::vector<expr> in_order(const named_inputs& given) const {
    for (const auto& entry : given) {
      if (!std::ranges::contains(net_.inputs, entry.first, &port::name))
        reject("the model has no input '{}'; it has {}", entry.first, names_of(net_.inputs));
    }
    std::vector<expr> inputs;
    for (const port& wanted : net_.inputs) {
      const auto found = given.find(wanted.name);
      if (found == given.end()) reject("the input '{}' is missing", wanted.name);
      check_input(wanted, found->second, net_.device);
      inputs.push_back(found->second);
    }
    return inputs;
  }

  std::vector<array> run(const std::vector<expr>& inputs) const {
    if (!depends_on_values_) {
      try {
        return compiled_(inputs);
      } catch (const needs_values&) {
        depends_on_values_ = true;
      }
    }
    return eval(interpret(net_, inputs, true));
  }

 private:
  graph net_;
  compiled<std::function<std::vector<expr>(const std::vector<expr>&)>> compiled_;
  mutable std::atomic<bool> depends_on_values_ = false;
};

model::model(const std::filesystem::path& path, const options& settings,
             const claret::device& target)
    : state_(std::make_shared<state>(parse(path, settings, target))) {}

const device& model::device() const { return state_->net().device; }
const std::vector<port>& model::inputs() const { return state_->net().inputs; }
const std::vector<port>& model::outputs() const { return state_->net().outputs; }

results model::run(const named_inputs& values) const {
  return {state_->run(state_->in_order(values)), outputs()};
}

std::vector<kernel_report> model::inspect(const named_inputs& values, bool timed) const {
  const std::vector<expr> given = state_->in_order(values);
  const graph& net = state_->net();
  try {
    return claret::inspect([&](const auto& inputs) { return interpret(net, inputs, false); },
                           eval(given), timed);
  } catch (const needs_values&) {
    return claret::inspect(interpret(net, given, true), timed);
  }
}

const array& results::at(std::string_view name) const {
  const auto found = std::ranges::find(ports_, name, &port::name);
  if (found == ports_.end())
    reject("the model has no output '{}'; it has {}", name, names_of(ports_));
  return at(static_cast<std::size_t>(found - ports_.begin()));
}

}  // namespace claret::onnx
