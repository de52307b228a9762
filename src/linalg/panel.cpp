#include "linalg/panel.hpp"

#include <algorithm>

#include "linalg/elementary.hpp"

namespace claret::detail {
namespace {

constexpr std::int64_t small_size = 32;
constexpr std::int64_t register_width = 64;
constexpr std::int64_t most_steps = 16;

// What a work-item may hold. Devices that allow large groups have large register files.
std::int64_t register_bytes(const device_info& device) {
  return device.max_work_group_size >= 1024 ? 768 : 192;
}

}  // namespace

panel_method method_for(const block& rest) {
  const device_info& device = rest.info();
  const std::int64_t team = team_for(rest, rest.rows());
  // A lone team on a GPU waits for memory at every column of every step.
  const bool is_alone = device.gpu_skeletons && rest.batches() == 1;
  if (rest.rows() <= (is_alone ? small_size / 2 : small_size)) return {small_size, team};

  const std::int64_t group = full_group(device);
  const bool has_idle_units = rest.batches() <= std::max(device.compute_units / 16, 1);
  if (group >= register_width && has_idle_units) {
    const std::int64_t elements = register_bytes(device) / std::int64_t(itemsize(rest.dtype()));
    for (const std::int64_t item_rows : {2, 4, 8, 16, 24, 32, 64}) {
      const std::int64_t steps =
          std::min({most_steps, (elements / item_rows) - 1, most_team_sums(rest) - 1});
      if (item_rows * group >= rest.rows() && steps > 0) {
        return {register_width, group, item_rows, steps};
      }
    }
  }
  if (device.gpu_skeletons) return {rest.rows() > 1024 ? 4 : 16, team};
  // A batch of panels keeps all cores busy, and narrow products would be slower.
  return {rest.batches() > 1 ? small_size : 16, team};
}

void for_each_lead(const block& panel, const panel_method& method,
                   const std::function<void(std::int64_t, const block&, const block&)>& launch) {
  block lead = copy_of(panel.column_range(0, std::min(method.steps, panel.columns())));
  block next_lead = lead.similar(lead.rows(), lead.columns());
  for (std::int64_t first = 0; first < panel.columns(); first += method.steps) {
    launch(first, lead, next_lead);
    std::swap(lead, next_lead);
  }
}

}  // namespace claret::detail
