#include <algorithm>

#include "array/sorting/merge_common.cl.hpp"
#include "array/sorting/merge_runs.cl.hpp"
#include "array/sorting/merge_tiles.cl.hpp"
#include "array/sorting/passes.hpp"

// For GPUs: tiles are sorted in local memory, and then runs are merged in pairs. Of each run, only
// the keys that can still be among the wanted ones are kept.
namespace claret::detail {
namespace {

constexpr std::int64_t largest_group = 512;

// A work-group whose keys fit into local memory, with an odd number of them for each work-item.
struct tiling {
  tiling(const sort_passes& passes, std::int64_t most_work_items) {
    constexpr std::int64_t kept_for_hooks = 2048;
    const device_info& device = passes.out.device();
    // Devices with little local memory are short of registers too.
    items = std::min<std::int64_t>(passes.length | 1, device.local_memory > 16384 ? 13 : 5);
    const std::int64_t bytes = itemsize(passes.key_type()) + (passes.request.with_order ? 2 : 0);
    const std::int64_t fitting = (device.local_memory - kept_for_hooks) / (items * bytes) / 32 * 32;
    const std::int64_t wanted = ceil_div(passes.length, items * 128) * 128;
    group_size = std::min({wanted, most_work_items, fitting, device.max_work_group_size});
    size = group_size * items;
  }

  void launch(kernel_writer& kernel, std::string_view text, std::int64_t groups,
              std::int64_t kept) const {
    kernel.define("ITEMS", items);
    kernel.define("KEPT_ITEMS", std::min(items, kept));
    kernel.size("kept", kept);
    kernel.launch(std::string(merge_common_cl).append(text), grid::linear(groups, group_size));
  }

  std::int64_t items;
  std::int64_t group_size;
  std::int64_t size;
};

// What is left of a row when it is cut into runs of `span`, and each keeps at most `kept`.
std::int64_t survivors(std::int64_t length, std::int64_t span, std::int64_t kept) {
  return (length / span * kept) + std::min(length % span, kept);
}

// Returns the length of the runs.
std::int64_t sort_tiles(sort_passes& passes) {
  const tiling tile(passes, largest_group);
  const std::int64_t chunks = ceil_div(passes.length, tile.size);
  const std::int64_t rows_each =
      chunks > 1 ? 1 : tile.group_size / ceil_div(passes.length, tile.items);
  const std::int64_t kept = std::min(tile.size, passes.request.keep);

  kernel_writer kernel(passes.out, "sort_tiles");
  passes.read_and_write(kernel, survivors(passes.length, tile.size, kept), chunks == 1);
  kernel.size("rows", passes.rows);
  kernel.size("rows_each", rows_each);
  kernel.size("chunks", chunks);
  tile.launch(kernel, merge_tiles_cl, ceil_div(passes.rows, rows_each) * chunks, kept);
  return kept;
}

// Returns the new length of the runs.
std::int64_t merge_runs(sort_passes& passes, std::int64_t run) {
  const tiling tile(passes, 128);
  const std::int64_t kept = std::min(2 * run, passes.request.keep);
  const std::int64_t tiles_in_pair = ceil_div(kept, tile.size);
  const std::int64_t tiles_in_row = (passes.length / (2 * run) * tiles_in_pair) +
                                    ceil_div(std::min(passes.length % (2 * run), kept), tile.size);

  kernel_writer kernel(passes.out, "merge_runs");
  passes.read_and_write(kernel, survivors(passes.length, 2 * run, kept), passes.length <= 2 * run);
  kernel.size("run", run);
  kernel.size("tiles_in_pair", tiles_in_pair);
  kernel.size("tiles_in_row", tiles_in_row);
  tile.launch(kernel, merge_runs_cl, passes.rows * tiles_in_row, kept);
  return kept;
}

}  // namespace

void emit_merge_sort(sort_passes& passes) {
  std::int64_t run = sort_tiles(passes);
  // A tile that holds many runs joins them in one launch.
  while (run < passes.length && 4 * run <= tiling(passes, largest_group).size)
    run = sort_tiles(passes);
  while (run < passes.length) run = merge_runs(passes, run);
}

}  // namespace claret::detail
