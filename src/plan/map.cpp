#include "plan/map.hpp"

#include <algorithm>
#include <bit>

#include "plan/map_cpu.cl.hpp"
#include "plan/map_gpu.cl.hpp"
#include "plan/map_narrow_cpu.cl.hpp"
#include "plan/map_pixels.hpp"
#include "plan/map_tiled_cpu.cl.hpp"
#include "plan/map_tiled_gpu.cl.hpp"
#include "plan/operand_walks.hpp"

namespace claret::detail {
namespace {

// A long formula leaves a CPU waiting for each result, so it gets two registers' worth at a time.
int width_for(const stage& out) {
  constexpr int long_formula = 10;
  const std::vector<const node*>& nodes = out.group().inlined;
  const bool waits = std::ranges::any_of(nodes, [&](const node* value) {
    return value->size > 1 && value->op != nullptr && value->op->cost >= long_formula &&
           !out.is_loaded(*value);
  });
  const bool has_complex = std::ranges::any_of(nodes, is_complex, &node::type);
  const auto vectors =
      std::ranges::count_if(nodes, [](const node* value) { return value->size > 1; });
  const bool doubles = waits && vectors <= 32 && !has_complex && !out.device().gpu_skeletons;
  return std::min(out.natural_width() * (doubles ? 2 : 1), 16);
}

// Writes one launch that visits `size` elements.
class visitor {
 public:
  visitor(stage& out, std::string name, std::int64_t size, const visit_writer& write_hook)
      : out_(out),
        device_(out.device()),
        kernel_(out, std::move(name)),
        size_(size),
        width_(width_for(out)),
        write_hook_(write_hook) {}

  void launch() {
    if (const std::optional<image_shape> image = image_to_follow(out_, size_)) {
      return visit_pixels(kernel_, device_, *image, write_hook_);
    }
    const operand_walks walks(out_, size_, width_);
    const std::optional<dims> crossing = walks.crossing_axes();
    if (device_.gpu_skeletons) {
      if (crossing) return tiled_on_gpu(*crossing, 64, 2);
      const std::optional<dims> blocks = walks.padded_block_axes();
      return blocks ? tiled_on_gpu(*blocks, 8, 4) : flat_on_gpu(walks.gathers());
    }
    if (crossing) {
      // Each column is a stream of loads, and at distances of whole pages few of them fit the
      // cache.
      const bool is_wide = width_ == 16 && (*crossing)[1] % 256 != 0;
      return tiled_on_cpu(*crossing, 1024, is_wide ? 64 : std::max(width_, 8));
    }

    const std::int64_t columns = walks.common_row();
    if (columns == size_ || columns % width_ == 0) return flat_on_cpu();
    if (columns < width_) {
      const bool is_narrow = columns <= 8 && width_ % columns != 0 && size_ >= 4096;
      return is_narrow ? narrow_on_cpu(columns) : flat_on_cpu();
    }
    constexpr std::int64_t tile = 1024;
    tiled_on_cpu({1, size_ / columns, columns}, ceil_div(tile, columns), tile);
  }

 private:
  void write_hooks(const dims& extents, int lane_axis = -1) {
    write_hook_(kernel_, "visit_vector", {extents, width_, lane_axis});
    write_hook_(kernel_, "visit", {extents});
    kernel_.define("WIDTH", width_);
    kernel_.size("size", size_);
  }

  // Returns the number of tiles.
  std::int64_t add_tiling(const dims& extents, std::int64_t tile_rows, std::int64_t tile_columns,
                          std::int64_t overhang = 0) {
    const std::int64_t down = ceil_div(extents[1], tile_rows);
    const std::int64_t across = ceil_div(extents[2] + overhang, tile_columns);
    kernel_.size("planes", extents[0]);
    kernel_.size("rows", extents[1]);
    kernel_.size("columns", extents[2]);
    kernel_.size("down", down);
    kernel_.size("across", across);
    return extents[0] * down * across;
  }

  // Work-groups that fold or leave partial results pay for that once each, so then there are only
  // as many as the device can hold at once.
  bool has_cost_per_group() const { return out_.has(role::total) || out_.folds(); }

  grid gpu_grid(std::int64_t tiles, std::int64_t group_size, std::int64_t items_per_unit) const {
    const std::int64_t resident = device_.compute_units * (items_per_unit / group_size);
    return grid::linear(has_cost_per_group() ? std::min(tiles, resident) : tiles, group_size);
  }

  void flat_on_gpu(bool gathers) {
    write_hooks({size_});
    const std::int64_t vectors = size_ / width_;
    const bool is_light = out_.group().inlined.size() <= 64;
    const bool is_large = vectors >= 8192L * device_.compute_units;
    const std::int64_t group_size =
        std::min<std::int64_t>(is_light && is_large ? 512 : 256, device_.max_work_group_size);
    // Lanes that are loaded one by one leave a work-item with too few bytes in flight.
    const std::int64_t unroll = is_light && is_large && (has_cost_per_group() || gathers) ? 2 : 1;
    kernel_.define("UNROLL", unroll);
    const std::int64_t tiles = std::max<std::int64_t>(ceil_div(vectors, unroll * group_size), 1);
    kernel_.launch(map_gpu_cl, gpu_grid(tiles, group_size, 2048));
  }

  // A work-group covers up to `most_rows` at once, and goes down by that `rounds` times.
  void tiled_on_gpu(const dims& extents, std::int64_t most_rows, std::int64_t rounds) {
    write_hooks({size_});
    const bool has_odd_rows = extents[2] % width_ != 0;
    write_hook_(kernel_, "visit_in_row", {extents, width_, -1, !has_odd_rows, true});
    // Groups that stay drift apart, so each must use longer runs of memory by itself.
    const std::int64_t scale = has_cost_per_group() ? 2 : 1;
    const std::int64_t group_size = std::min(256 * scale, device_.max_work_group_size);
    const std::int64_t all_rows = power_of_two_from(extents[1]);
    const std::int64_t rows_at_once = std::min({group_size / 8, all_rows, most_rows});
    const std::int64_t tile_rows = std::min(rounds * scale * rows_at_once, all_rows);
    const std::int64_t tile_vectors = group_size / rows_at_once;
    kernel_.define("PATCH_VECTORS", std::max(4 * scale, 32 / rows_at_once));
    kernel_.define("TILE_ROWS", tile_rows);
    kernel_.define("TILE_VECTORS", tile_vectors);
    const std::int64_t overhang = -extents[2] & ((2 * width_) - 1);
    const std::int64_t tiles = add_tiling(extents, tile_rows, tile_vectors * width_, overhang);
    kernel_.launch(map_tiled_gpu_cl, gpu_grid(tiles, group_size, 1024));
  }

  void flat_on_cpu() {
    if (out_.anchors().empty()) out_.allow_cache_bypass();
    write_hooks({size_});
    const auto is_streamed = [&](const node* value) {
      return value->size == size_ && out_.is_loaded(*value);
    };
    const std::int64_t operands = std::ranges::count_if(out_.group().inlined, is_streamed);
    const bool bypasses_caches = std::ranges::any_of(
        out_.stored_slots(), [&](int slot) { return out_.bypasses_caches_for(slot); });
    // Four streams suit cores with AVX2, but halve the speed of newer ones and of such stores.
    const int most_streams = device_.vector_bytes < 64 && !bypasses_caches ? 4 : 2;
    kernel_.define("STREAMS", operands <= 2 ? most_streams : operands <= 4 ? 2 : 1);
    kernel_.launch(map_cpu_cl,
                   share_among_threads(kernel_, device_, ceil_div(size_, 32L * width_), size_));
  }

  void narrow_on_cpu(std::int64_t columns) {
    const std::int64_t rows = size_ / columns;
    write_hooks({rows, columns}, 0);
    kernel_.size("rows", rows);
    kernel_.size("columns", columns);
    kernel_.launch(map_narrow_cpu_cl,
                   share_among_threads(kernel_, device_, ceil_div(rows, 8L * width_), size_));
  }

  void tiled_on_cpu(const dims& extents, std::int64_t tile_rows, std::int64_t tile_columns) {
    write_hooks(extents);
    kernel_.size("tile_rows", tile_rows);
    kernel_.size("tile_columns", tile_columns);
    const std::int64_t tiles = add_tiling(extents, tile_rows, tile_columns);
    kernel_.launch(map_tiled_cpu_cl, share_among_threads(kernel_, device_, tiles, size_));
  }

  stage& out_;
  const device_info& device_;
  kernel_writer kernel_;
  std::int64_t size_;
  int width_;
  const visit_writer& write_hook_;
};

}  // namespace

std::int64_t power_of_two_from(std::int64_t least) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)));
}

std::int64_t cpu_threads_for(const device_info& device, std::int64_t elements) {
  constexpr std::int64_t least_share = 16384;  // Less is not worth waking a thread for.
  return std::clamp<std::int64_t>(elements / least_share, 1, 4L * device.compute_units);
}

grid share_among_threads(kernel_writer& kernel, const device_info& device, std::int64_t tasks,
                         std::int64_t elements) {
  // PoCL deals a thread its whole share of few groups at once, and then all wait for the slowest
  // core. Many groups even that out, where they have no cost of their own.
  constexpr std::int64_t fine_share = 65536;
  const std::int64_t many =
      kernel.folds() ? 1
                     : std::min<std::int64_t>(elements / fine_share, 128L * device.compute_units);
  const std::int64_t share = ceil_div(tasks, std::max(cpu_threads_for(device, elements), many));
  kernel.size("tasks", tasks);
  kernel.size("share", share);
  return grid::linear(ceil_div(tasks, share), 1);
}

void emit_visits(stage& out, std::string name, std::int64_t size, const visit_writer& write_hook) {
  visitor(out, std::move(name), size, write_hook).launch();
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
