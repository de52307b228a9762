#include <algorithm>
#include <bit>

#include "array/sorting/key_sort.hpp"
#include "array/sorting/merge_common.cl.hpp"
#include "array/sorting/merge_runs.cl.hpp"
#include "array/sorting/merge_splits.cl.hpp"
#include "array/sorting/merge_tiles.cl.hpp"
#include "plan/map.hpp"

// For GPUs: tiles are sorted in local memory, and then runs are merged in pairs. Of each run, only
// the keys that can still be among the wanted ones are kept.
namespace claret::detail {
namespace {

constexpr std::int64_t items_each = 8;

std::int64_t largest_group(const sort_passes& passes, std::int64_t wanted) {
  const device_info& device = passes.out.device();
  const std::int64_t bytes =
      itemsize(passes.out.anchor().type) + (passes.request.with_order ? 4 : 0);
  const std::int64_t fitting = device.local_memory / ((items_each + 1) * bytes);
  return std::min({wanted, device.max_work_group_size, power_of_two_from(fitting + 1) / 2});
}

// What is left of a row when it is cut into runs of `span`, and each keeps at most `kept`.
std::int64_t survivors(std::int64_t length, std::int64_t span, std::int64_t kept) {
  return (length / span * kept) + std::min(length % span, kept);
}

void launch_merging(kernel_writer& kernel, std::string_view text, const grid& range) {
  kernel.define("ITEMS", items_each);
  kernel.launch(std::string(merge_common_cl).append(text), range);
}

// Returns the length of the runs.
std::int64_t sort_tiles(sort_passes& passes) {
  const std::int64_t padded = power_of_two_from(std::max(passes.length, items_each));
  const std::int64_t group_size =
      largest_group(passes, std::clamp<std::int64_t>(padded / items_each, 128, 512));
  const std::int64_t tile = group_size * items_each;
  const std::int64_t span = std::min(padded, tile);
  const std::int64_t runs = ceil_div(passes.length, span);
  const std::int64_t kept = std::min(span, passes.request.keep);

  kernel_writer kernel(passes.out, "sort_tiles");
  passes.read_and_write(kernel, survivors(passes.length, span, kept), runs == 1);
  kernel.size("rows", passes.rows);
  kernel.size("runs", runs);
  kernel.size("span_bits", std::countr_zero(static_cast<std::uint64_t>(span)));
  kernel.size("kept", kept);
  launch_merging(kernel, merge_tiles_cl,
                 grid::linear(ceil_div(passes.rows * runs * span, tile), group_size));
  return kept;
}

// Returns the new length of the runs.
std::int64_t merge_runs(sort_passes& passes, std::int64_t run) {
  const std::int64_t group_size = largest_group(passes, 256);
  const std::int64_t tile = group_size * items_each;
  const std::int64_t kept = std::min(2 * run, passes.request.keep);
  const std::int64_t tiles_in_pair = ceil_div(kept, tile);
  const std::int64_t tiles_in_row = (passes.length / (2 * run) * tiles_in_pair) +
                                    ceil_div(std::min(passes.length % (2 * run), kept), tile);
  const std::int64_t tiles = passes.rows * tiles_in_row;
  const int splits = passes.out.scratch(dtype::i32, 2 * tiles);
  const auto describe = [&](kernel_writer& kernel, bool writes_splits) {
    kernel.pointer("splits", splits, writes_splits);
    kernel.define("MERGE_TILE", tile);
    kernel.size("run", run);
    kernel.size("kept", kept);
    kernel.size("tiles_in_pair", tiles_in_pair);
    kernel.size("tiles_in_row", tiles_in_row);
    kernel.size("tiles", tiles);
  };

  kernel_writer searching(passes.out, "find_splits");
  passes.read(searching);
  describe(searching, true);
  searching.define("WITH_ORDER", 0);
  const std::int64_t searchers = std::min<std::int64_t>(64, group_size);
  launch_merging(searching, merge_splits_cl,
                 grid::linear(ceil_div(2 * tiles, searchers), searchers));

  kernel_writer merging(passes.out, "merge_runs");
  passes.read_and_write(merging, survivors(passes.length, 2 * run, kept), passes.length <= 2 * run);
  describe(merging, false);
  launch_merging(merging, merge_runs_cl, grid::linear(tiles, group_size));
  return kept;
}

}  // namespace

void emit_gpu_sort(sort_passes& passes) {
  for (std::int64_t run = sort_tiles(passes); run < passes.length;) run = merge_runs(passes, run);
}

}  // namespace claret::detail
