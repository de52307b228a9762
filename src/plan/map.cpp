#include "plan/map.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>

#include "plan/map_cpu.cl.hpp"
#include "plan/map_gpu.cl.hpp"
#include "plan/map_tiled.cl.hpp"
#include "runtime/environment.hpp"

namespace claret::detail {
namespace {

std::int64_t knob(const char* name, std::int64_t fallback) {
  const std::string text = environment(name);
  return text.empty() ? fallback : std::stoll(text);
}

// Work-groups that fold or leave partial results pay for that once each, so there are few of them.
bool has_cost_per_group(const stage& out) { return out.has(role::total) || out.folds(); }

std::int64_t resident_groups(const device_info& device, std::int64_t group_size) {
  const std::int64_t work_items_per_unit = knob("K_RESIDENT", 2048);
  return device.compute_units * std::max<std::int64_t>(work_items_per_unit / group_size, 1);
}

void launch_on_gpu(kernel_writer& kernel, const stage& out, std::int64_t vectors) {
  const bool few_groups = has_cost_per_group(out);
  const bool is_light = out.group().inlined.size() <= 64;
  const std::int64_t group_size =
      std::min<std::int64_t>(few_groups && is_light ? knob("K_RGROUP", 512) : knob("K_GROUP", 256),
                             out.device().max_work_group_size);
  const std::int64_t resident = resident_groups(out.device(), group_size);
  const bool fills_device = vectors >= 4 * resident * group_size;
  const std::int64_t unroll =
      fills_device && is_light ? knob(few_groups ? "K_RUNROLL" : "K_UNROLL", 2) : 1;
  const std::int64_t tiles = std::max<std::int64_t>(ceil_div(vectors, unroll * group_size), 1);
  kernel.define("UNROLL", unroll);
  kernel.launch(map_gpu_cl,
                grid::linear(few_groups ? std::min(tiles, resident) : tiles, group_size));
}

void launch_on_cpu(kernel_writer& kernel, const stage& out, std::int64_t size) {
  constexpr std::int64_t chunk_alignment = 64;
  const std::int64_t chunks = cpu_threads_for(out.device(), size);
  const std::int64_t chunk = ceil_div(ceil_div(size, chunks), chunk_alignment) * chunk_alignment;
  kernel.size("chunk", chunk);
  kernel.launch(map_cpu_cl, grid::linear(ceil_div(size, chunk), 1));
}

// If an operand runs across the result's rows: the extents before, of and after the axis along
// which that operand is dense.
std::optional<dims> crossing_axes(const stage& out, std::int64_t size) {
  constexpr std::int64_t least_side = 8;
  for (const node* value : out.group().inlined) {
    const bool has_layout = value->kind == node_kind::buffer || value->kind == node_kind::view;
    if (!has_layout || value->size != size || size == 1) continue;
    const layout runs = value->collapsed();
    const auto is_dense = [](std::int64_t stride) { return std::abs(stride) == 1; };
    const int axis =
        static_cast<int>(std::ranges::find_if(runs.strides, is_dense) - runs.strides.begin());
    if (axis >= runs.shape.size() - 1 || std::abs(runs.strides.back()) <= 1) continue;
    const dims extents{runs.shape.product(0, axis), runs.shape[axis], runs.shape.product(axis + 1)};
    if (extents[1] >= least_side && extents[2] >= least_side) return extents;
  }
  return std::nullopt;
}

void emit_tiled(kernel_writer& kernel, const stage& out, const dims& extents,
                const visit_writer& write_hook) {
  const device_info& device = out.device();
  const int natural = out.natural_width();
  const int width =
      device.gpu_skeletons ? static_cast<int>(std::gcd(extents[2], natural)) : natural;
  write_hook(kernel, "visit_vector", {extents, width});
  write_hook(kernel, "visit", {extents});

  // On a GPU, 32 neighbours read and write whole 32-byte sectors. A CPU takes a tile alone.
  const std::int64_t near_columns =
      device.gpu_skeletons ? knob("K_NEAR", width == natural ? 4 : 8) : 1;
  const std::int64_t group_size =
      device.gpu_skeletons ? std::min<std::int64_t>(256, device.max_work_group_size) : 1;
  const std::int64_t near_rows = device.gpu_skeletons ? 32 / near_columns : 1;
  const std::int64_t tile_rows = std::min<std::int64_t>(
      knob("K_TROWS", 64),
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(extents[1]))));
  const std::int64_t tile_vectors =
      std::max<std::int64_t>({knob("K_TCOLS", 64) / width, near_columns, group_size / tile_rows});
  kernel.define("WIDTH", width);
  kernel.define("NEAR_ROWS", near_rows);
  kernel.define("NEAR_VECTORS", near_columns);
  kernel.define("TILE_ROWS", tile_rows);
  kernel.define("TILE_VECTORS", tile_vectors);
  kernel.size("planes", extents[0]);
  kernel.size("rows", extents[1]);
  kernel.size("columns", extents[2]);
  const std::int64_t tiles =
      extents[0] * ceil_div(extents[1], tile_rows) * ceil_div(extents[2], tile_vectors * width);
  std::int64_t groups = tiles;
  if (!device.gpu_skeletons) groups = 4L * device.compute_units;
  if (device.gpu_skeletons && has_cost_per_group(out)) groups = resident_groups(device, group_size);
  kernel.launch(map_tiled_cl, grid::linear(std::min(groups, tiles), group_size));
}

}  // namespace

std::int64_t cpu_threads_for(const device_info& device, std::int64_t elements) {
  constexpr std::int64_t least_share = 16384;  // Less is not worth waking a thread for.
  return std::clamp<std::int64_t>(elements / least_share, 1, 4L * device.compute_units);
}

void emit_visits(stage& out, std::string name, std::int64_t size, const visit_writer& write_hook) {
  kernel_writer kernel(out, std::move(name));
  if (const std::optional<dims> extents = crossing_axes(out, size)) {
    return emit_tiled(kernel, out, *extents, write_hook);
  }
  const int width = out.natural_width();
  write_hook(kernel, "visit_vector", {{size}, width});
  write_hook(kernel, "visit", {{size}});
  kernel.define("WIDTH", width);
  kernel.size("size", size);
  if (out.device().gpu_skeletons) {
    launch_on_gpu(kernel, out, size / width);
  } else {
    launch_on_cpu(kernel, out, size);
  }
}

void emit_map(stage& out) {
  emit_visits(out, out.has(role::total) ? "map_reduce" : "map", out.group().size,
              [](kernel_writer& kernel, std::string_view name, const hook_form& form) {
                kernel.store_hook(name, form);
              });
}

void emit_unclaimed_scalars(stage& out) {
  if (!out.has(role::scalar) || out.scalars_claimed()) return;
  const bool shares_folding = out.device().gpu_skeletons && out.folds();
  const std::int64_t group_size =
      shares_folding ? std::min<std::int64_t>(128, out.device().max_work_group_size) : 1;
  kernel_writer(out, "scalars").launch("KERNEL { BEGIN(); }\n", grid::linear(1, group_size));
}

}  // namespace claret::detail
