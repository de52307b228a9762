#include "claret/inspect.hpp"

#include <utility>

#include "plan/evaluate.hpp"
#include "runtime/fail.hpp"

namespace claret {

label::label(std::string name)
    : outer_(std::exchange(detail::current_label(),
                           std::make_shared<const std::string>(std::move(name)))) {}

label::~label() { detail::current_label() = std::move(outer_); }

std::vector<kernel_report> inspect(const std::vector<expr>& values, bool timed) {
  std::vector<detail::node_ptr> wanted;
  for (const expr& value : values) {
    if (wanted.emplace_back(value.node())->traced)
      detail::fail("inspect: an array inside compile or iterate has no values yet");
  }
  const detail::output_set outputs(std::move(wanted));
  detail::device_state& device = *outputs.device();
  detail::traversal graph;
  graph.walk(outputs.computed());
  // A cached plan could have come from an equal graph with other labels.
  detail::plan fresh(lower(device, graph, outputs.computed(), {}), graph.inputs().size());
  const std::vector<double> seconds =
      timed ? fresh.time_steps(device, fresh.bind(graph.inputs())) : std::vector<double>();

  std::vector<kernel_report> reports;
  for (const detail::step& launch : fresh.steps())
    reports.push_back(
        {launch.name, launch.note, launch.labels, timed ? seconds[reports.size()] : 0});
  return reports;
}

}  // namespace claret
