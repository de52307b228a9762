#include "dense/launches.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "dense/blocks.cl.hpp"
#include "dense/blocks_layout.cl.hpp"
#include "dense/blocks_pack.cl.hpp"
#include "dense/direct.cl.hpp"
#include "dense/dots.cl.hpp"
#include "dense/fold.cl.hpp"
#include "dense/plain_sums.cl.hpp"
#include "dense/portable_core.cl.hpp"
#include "dense/portable_tile.cl.hpp"
#include "dense/tiles.cl.hpp"
#include "dense/tiles_fetch.cl.hpp"

namespace claret::detail {
namespace {

int vector_lanes(const product& work) {
  const device_info& device = work.out.device();
  return (device.gpu_skeletons ? 16 : device.vector_bytes) / static_cast<int>(itemsize(work.sum));
}

std::int64_t result_size(const product& work) {
  return work.size.batches * work.size.rows * work.size.columns;
}

// Launches a skeleton whose work-groups each take a `chunk` of the items, `at_once` at a time.
void launch_in_chunks(product_writer& kernel, const device_info& device, std::string_view text,
                      std::int64_t items, std::int64_t at_once, std::int64_t group_size) {
  const std::int64_t least_chunk = device.gpu_skeletons ? at_once : 256;
  const std::int64_t most_groups = device.compute_units * (device.gpu_skeletons ? 16L : 4L);
  const std::int64_t chunk = round_up(ceil_div(items, most_groups), least_chunk);
  kernel.size("chunk", chunk);
  kernel.launch(text, ceil_div(items, chunk), group_size);
}

std::int64_t plain_group_size(const device_info& device) {
  const auto most = std::bit_floor(static_cast<std::uint64_t>(device.max_work_group_size));
  return device.gpu_skeletons ? std::min<std::int64_t>(256, static_cast<std::int64_t>(most)) : 1;
}

// The extents of a CPU's tasks: as large as the tiling allows, and enough to go round.
std::pair<std::int64_t, std::int64_t> task_extents(const product& work) {
  const auto [batches, rows, columns, depth] = work.size;
  const tiling& tile = work.tile;
  const std::int64_t threads = work.out.device().compute_units;
  const std::int64_t planes = batches * work.slices;
  constexpr std::int64_t least_work = 1 << 19;  // Less is not worth waking a thread for.
  const std::int64_t most_tasks =
      std::min(4 * threads, result_size(work) / ((least_work / depth) + 1));
  std::int64_t down = ceil_div(rows, 1024);
  std::int64_t across = ceil_div(columns, tile.columns);
  while (planes * down * across % threads != 0 && planes * down * across < most_tasks) {
    ++(rows / down > columns / across ? down : across);
  }
  // Vectors of rows are loaded from the start of a task on, so that must be a multiple of 16.
  return {round_up(ceil_div(rows, down), std::lcm(tile.item_rows, 16)),
          round_up(ceil_div(columns, across), tile.item_columns)};
}

}  // namespace

void include_plain_sums(product_writer& kernel, int width, bool is_rare) {
  kernel.define("PLAIN_LOOP", is_rare ? "ROLLED" : "_Pragma(\"unroll 4\")");
  kernel.define("STORE_WIDTH", width);
  kernel.load("one_of_A", side::a, {});
  kernel.load("run_of_B", side::b, {false, width});
  kernel.store("store", width);
  kernel.include(plain_sums_cl);
}

void emit_direct(const product& work) {
  const device_info& device = work.out.device();
  const int width = static_cast<int>(std::gcd(work.size.columns, vector_lanes(work)));
  product_writer kernel(work, "matmul_direct");
  include_plain_sums(kernel, width, false);
  const std::int64_t group_size = plain_group_size(device);
  launch_in_chunks(kernel, device, direct_cl, result_size(work) / width, group_size, group_size);
}

void emit_dots(const product& work) {
  product_writer kernel(work, "matmul_dots");
  kernel.load("one_of_A", side::a, {});
  kernel.load("one_of_B", side::b, {});
  kernel.store("store_cell", work.cell);
  kernel.define("CELL", work.cell);
  kernel.launch(dots_cl, work.size.batches * work.slices, work.tile.group_size());
}

void emit_fold(const product& work) {
  const device_info& device = work.out.device();
  const int width = static_cast<int>(std::gcd(work.size.columns, vector_lanes(work)));
  const std::int64_t vectors = result_size(work) / width;
  const std::int64_t group_size = plain_group_size(device);
  std::int64_t team = 1;
  while (team < std::min<std::int64_t>(group_size, 32) && 4 * team < work.slices &&
         vectors * team < 1024L * device.compute_units) {
    team *= 2;
  }
  product_writer kernel(work, "matmul_fold");
  kernel.define("STORE_WIDTH", width);
  kernel.define("TEAM", team);
  kernel.pointer("partial_sums", work.partial_sums, false);
  kernel.store_result("store", width, work.sum);
  launch_in_chunks(kernel, device, fold_cl, vectors, group_size / team, group_size);
}

void emit_blocks(const product& work) {
  const tiling& tile = work.tile;
  const int width = std::min(vector_lanes(work), tile.item_columns);
  const std::int64_t padding = 64 / std::int64_t(itemsize(work.sum));
  const auto [task_rows, task_columns] = task_extents(work);
  const std::int64_t tasks = work.size.batches * work.slices * ceil_div(work.size.rows, task_rows) *
                             ceil_div(work.size.columns, task_columns);
  const std::int64_t groups = std::min<std::int64_t>(tasks, work.out.device().compute_units);
  const std::int64_t kept_rows =
      work.depth_per_slice > tile.depth ? round_up(task_rows, tile.rows) : tile.rows;
  const std::int64_t workspace_size =
      ((tile.rows + task_columns) * (tile.depth + padding)) + (kept_rows * task_columns);

  product_writer kernel(work, "matmul_blocks");
  constexpr int most_complex_lanes = 8;
  const int load_width = work.cell == 1 ? width : std::min(width, most_complex_lanes);
  kernel.load_operand(side::a, {work.runs_along_depth(side::a), load_width});
  kernel.load_operand(side::b, {work.runs_along_depth(side::b), load_width});
  kernel.load("one_of_A", side::a, {});
  kernel.load("one_of_B", side::b, {});
  kernel.store("store_vector", width);
  kernel.store("store_cell", work.cell);
  kernel.define("WIDTH", width);
  kernel.define("CELL", work.cell);
  kernel.define("PADDING", padding);
  kernel.size("task_rows", task_rows);
  kernel.size("task_columns", task_columns);
  kernel.size("workspace_size", workspace_size);
  kernel.pointer("workspaces", work.out.scratch(work.sum, groups * workspace_size), true);
  kernel.include(blocks_layout_cl);
  kernel.include_for_each_side(blocks_pack_cl);
  kernel.launch(blocks_cl, groups, 1);
}

void launch_tiles(product_writer& kernel, const product& work, int widest) {
  const tiling& tile = work.tile;
  for (const side which : {side::a, side::b}) {
    lanes form = work.coalesced(which);
    const int lines = which == side::a ? tile.rows : tile.columns;
    form.width = std::min(form.width, form.along_depth ? tile.depth : std::min(lines, widest));
    kernel.load_operand(which, form);
  }
  kernel.define("AHEAD", tile.ahead);
  kernel.include_for_each_side(tiles_fetch_cl);
  kernel.launch(tiles_cl, tile.tiles(work.size) * work.slices, tile.group_size());
}

void emit_tiles(const product& work) {
  const tiling& tile = work.tile;
  const int column_run = std::min(tile.item_columns, vector_lanes(work));
  const int store_width = work.store_width(column_run);
  const bool ragged = work.size.rows % tile.rows != 0 || work.size.columns % tile.columns != 0;
  product_writer kernel(work, "matmul_tiles");
  kernel.store("store", store_width);
  kernel.define("STORE_WIDTH", store_width);
  kernel.define("RAGGED_EDGES", ragged ? 1 : 0);
  kernel.define("ROW_RUN", std::min(tile.item_rows, vector_lanes(work)));
  kernel.define("COLUMN_RUN", column_run);
  // A CPU that stands in for a GPU would take seconds to build the unrolled loop.
  kernel.define("DEPTH_LOOP", work.out.device().type == device_type::cpu ? "ROLLED" : "UNROLLED");
  kernel.include_for_each_side(portable_tile_cl);
  kernel.include(portable_core_cl);
  launch_tiles(kernel, work, vector_lanes(work));
}

}  // namespace claret::detail
