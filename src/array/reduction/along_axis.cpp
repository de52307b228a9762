#include "array/reduction/along_axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "array/reduction/columns_cpu.cl.hpp"
#include "array/reduction/columns_strip.cl.hpp"
#include "runtime/text.hpp"

namespace claret::detail {
namespace {

constexpr std::int64_t chunk_alignment = 64;  // A multiple of every vector width.
constexpr std::int64_t cpu_strip = 2048;      // The columns that a thread takes at a time.

}  // namespace

int width_within(std::int64_t extent, const stage& out) {
  return static_cast<int>(
      std::min<std::int64_t>(out.natural_width(), power_of_two_from(extent + 1) / 2));
}

std::int64_t filling_chunk(const device_info& device, std::int64_t outer, std::int64_t length,
                           std::int64_t inner) {
  // Below this many elements, a second launch costs more than idle compute units do.
  const std::int64_t least_work = inner == 1 ? 32768 : 8192;
  const std::int64_t columns =
      std::min<std::int64_t>(inner, device.gpu_skeletons ? 128 : cpu_strip);
  const std::int64_t tasks = outer * ceil_div(inner, columns);
  const std::int64_t wanted =
      device.compute_units * (device.gpu_skeletons ? (inner == 1 ? 16 : 4) : 4);
  const std::int64_t parts = std::min(wanted / tasks, length * columns / least_work);
  if (parts < (inner == 1 ? 4 : 2)) return length;
  return ceil_div(ceil_div(length, parts), chunk_alignment) * chunk_alignment;
}

void along_axis::add_to_key(std::vector<std::int64_t>& key) const {
  key.insert(key.end(),
             {std::bit_cast<std::intptr_t>(&op_), split_.length, split_.inner, split_.chunk});
}

void along_axis::add_sizes(kernel_writer& kernel) const {
  kernel.size("outer", split_.outer);
  kernel.size("extent", split_.length);
  kernel.size("inner", split_.inner);
  kernel.size("chunk", split_.chunk);
  kernel.size("parts", split_.parts());
}

void along_axis::define_combining(kernel_writer& kernel, dtype type, int width,
                                  std::string_view suffix) const {
  const reducer reduce(kernel.library(), op_, type);
  kernel.define(fmt::format("lanes{}", suffix), reduce.type_name(width));
  kernel.define(fmt::format("IDENTITY{}", suffix), reduce.identity(width).text);
  kernel.define(fmt::format("COMBINE{}", suffix), kernel.library().function(op_, type, width));
  kernel.define(fmt::format("WIDTH{}", suffix), width);
  kernel.define(fmt::format("SETTLE{}(total, run)", suffix),
                reduce.settle({"total", type, width}, {"run", type, width}));
}

void along_axis::launch_strips(kernel_writer& kernel, const stage& out, bool scans) const {
  kernel.define("SCANS", scans ? 1 : 0);
  kernel.define("STRIP", cpu_strip);
  const std::int64_t tasks = split_.outer * split_.parts() * ceil_div(split_.inner, cpu_strip);
  kernel.launch(replace_all(columns_strip_cl, "_FORM", "_vector") +
                    replace_all(columns_strip_cl, "_FORM", "_single") + std::string(columns_cpu_cl),
                share_among_threads(kernel, out.device(), tasks, out.operand(0).size));
}

node_ptr reduce_chunks(const operation& op, node_ptr source, const axis_split& split,
                       const dims& shape) {
  return (split.inner == 1 ? make_row_reduction : make_column_reduction)(op, std::move(source),
                                                                         split, shape);
}

node_ptr make_axis_reduction(const operation& op, node_ptr source, std::int64_t length,
                             std::int64_t inner, const dims& shape) {
  const std::int64_t outer = source->size / (length * inner);
  const axis_split split{outer, length, inner,
                         filling_chunk(device_of(*source), outer, length, inner)};
  const std::int64_t parts = split.parts();
  if (parts == 1) return reduce_chunks(op, std::move(source), split, shape);
  node_ptr partial = reduce_chunks(op, std::move(source), split, {outer, parts, inner});
  return reduce_chunks(op, std::move(partial), {outer, parts, inner, parts}, shape);
}

grid form_teams(kernel_writer& kernel, const device_info& device, const axis_split& split,
                int width, std::int64_t largest, std::int64_t most_held) {
  const std::int64_t tasks = split.outer * split.parts();
  const std::int64_t vectors = ceil_div(split.chunk, width);
  const std::int64_t usual_count = std::max<std::int64_t>(16 / width, 2);
  largest = std::min(largest, device.max_work_group_size);

  // Four neighbours fill a sector. Few rows get larger teams, so that the device has enough to do.
  std::int64_t team = std::max(power_of_two_from(ceil_div(vectors, usual_count)),
                               std::min<std::int64_t>(4, power_of_two_from(vectors + 1) / 2));
  while (team < vectors && team * tasks < 512L * device.compute_units) team *= 2;
  const bool one_round =
      ceil_div(vectors, std::min(team, largest)) <= std::max<std::int64_t>(most_held / width, 4);
  team = std::min(team,
                  one_round || split.parts() == 1 ? largest : std::min<std::int64_t>(largest, 512));

  const std::int64_t group_size = std::max(team, std::min<std::int64_t>(128, largest));
  kernel.define("TEAM", team);
  kernel.define("COUNT", one_round ? ceil_div(vectors, team) : usual_count);
  kernel.define("ONE_ROUND", one_round ? 1 : 0);
  return grid::linear(ceil_div(tasks, group_size / team), group_size);
}

}  // namespace claret::detail
