#include "claret/inspect.hpp"

#include <utility>

#include "array/tracing.hpp"
#include "plan/evaluate.hpp"

namespace claret {

using detail::node_ptr;

label::label(std::string name)
    : outer_(std::exchange(detail::current_label(),
                           std::make_shared<const std::string>(std::move(name)))) {}

label::~label() { detail::current_label() = std::move(outer_); }

std::vector<kernel_report> inspect(const std::vector<expr>& values, bool timed) {
  return inspect([&](const std::vector<expr>& /*none*/) { return values; }, {}, timed);
}

std::vector<kernel_report> inspect(
    const std::function<std::vector<expr>(const std::vector<expr>&)>& function,
    const std::vector<array>& arguments, bool timed) {
  std::vector<node_ptr> placeholders;
  placeholders.reserve(arguments.size());
  for (int index = 0; const array& argument : arguments)
    placeholders.push_back(make_placeholder(*argument.node(), index++));
  std::vector<node_ptr> wanted;
  {
    const detail::trace_scope tracing;
    for (const expr& result : function(std::vector<expr>(placeholders.begin(), placeholders.end())))
      wanted.push_back(result.node());
  }
  const detail::output_set outputs(std::move(wanted));
  detail::device_state& device = *outputs.device();
  detail::traversal graph;
  graph.walk(outputs.computed());
  // A cached plan could have come from an equal graph with other labels.
  detail::plan fresh(lower(device, graph, outputs.computed(), {}), graph.inputs().size());
  detail::frame slots = fresh.bind(graph.inputs());
  for (const auto [input, parameter] : parameter_uses(graph.inputs(), placeholders))
    slots[input].storage = arguments[parameter].node()->storage;
  const std::vector<double> seconds = timed ? fresh.time_steps(device, std::move(slots))
                                            : std::vector<double>(fresh.steps().size());

  std::vector<kernel_report> reports;
  for (const detail::step& launch : fresh.steps())
    reports.push_back({launch.name, launch.note, launch.labels, seconds[reports.size()]});
  return reports;
}

}  // namespace claret
