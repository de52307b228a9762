#include "claret/compile.hpp"

#include <bit>

#include "array/tracing.hpp"
#include "graph/number.hpp"
#include "plan/evaluate.hpp"
#include "runtime/lru_cache.hpp"

namespace claret::detail {

// A function's plan for one form of its arguments.
class recording {
 public:
  recording(std::span<const node_ptr> arguments, const trace_cache::function& body)
      : outputs_(trace(arguments, body)) {
    graph_.walk(outputs_.computed());
    uses_ = parameter_uses(graph_.inputs(), placeholders_);
    plan_ = plan_for(*outputs_.device(), graph_, outputs_.computed(), {});
    captured_ = plan_->bind(graph_.inputs());
  }

  std::vector<array> replay(std::span<const node_ptr> arguments) const {
    frame slots = captured_;
    for (const auto [input, parameter] : uses_) {
      const node& argument = *arguments[parameter];
      if (argument.weak) require_fit(argument.value, graph_.inputs()[input]->type);
      slots[input].storage = argument.storage;
      slots[input].value = argument.value;
    }
    plan_->run(*outputs_.device(), slots);
    std::vector<array> results;
    results.reserve(result_count_);
    for (std::size_t index = 0; index < result_count_; ++index) {
      results.emplace_back(expr(outputs_.result(index, *plan_, slots)));
    }
    return results;
  }

 private:
  std::vector<node_ptr> trace(std::span<const node_ptr> arguments,
                              const trace_cache::function& body) {
    std::vector<expr> stand_ins;
    for (const node_ptr& argument : arguments) {
      placeholders_.push_back(make_placeholder(*argument, static_cast<int>(placeholders_.size())));
      stand_ins.emplace_back(placeholders_.back());
    }
    const trace_scope tracing;
    std::vector<node_ptr> results;
    for (const expr& result : body(stand_ins)) results.push_back(result.node());
    result_count_ = results.size();
    if (const node_ptr& token = trace_scope::last_host_step()) results.push_back(token);
    return results;
  }

  std::vector<node_ptr> placeholders_;
  std::size_t result_count_ = 0;
  output_set outputs_;
  traversal graph_;
  std::vector<parameter_use> uses_;
  std::shared_ptr<plan> plan_;
  frame captured_;
};

namespace {

// A recording holds its devices, so their addresses cannot be taken over while it is cached.
digest form_of(std::span<const node_ptr> arguments) {
  thread_local std::vector<std::int64_t> key;
  key.clear();
  for (const node_ptr& argument : arguments) {
    const bool fuses = argument->device && argument->device->fusion();
    key.insert(key.end(), {static_cast<std::int64_t>(argument->type),
                           std::bit_cast<std::intptr_t>(argument->device.get()), fuses ? 1 : 0,
                           argument->offset, argument->shape.size()});
    const auto [batches, channels, rows, columns] = argument->image;
    key.insert(key.end(), {batches, channels, rows, columns});
    key.append_range(argument->shape);
    key.append_range(argument->strides);
  }
  return digest_of(key);
}

}  // namespace

struct trace_cache::entries : lru_cache<recording, 64> {};

trace_cache::trace_cache() : entries_(std::make_shared<entries>()) {}

std::vector<array> trace_cache::call(std::vector<expr> arguments, const function& body) const {
  if (trace_scope::active()) return eval(body(arguments));

  std::vector<node_ptr> values;
  values.reserve(arguments.size());
  for (expr& argument : arguments) {
    node_ptr value = std::move(argument).node();
    const bool is_number = value->kind == node_kind::scalar && value->weak && !value->traced;
    values.push_back(is_number ? std::move(value) : evaluate(std::move(value)));
  }
  return entries_->get(form_of(values), [&] { return std::make_shared<recording>(values, body); })
      ->replay(values);
}

}  // namespace claret::detail
