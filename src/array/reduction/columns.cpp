#include <algorithm>
#include <numeric>

#include "array/reduction/along_axis.hpp"
#include "array/reduction/columns_gpu.cl.hpp"
#include "array/reduction/columns_narrow.cl.hpp"

namespace claret::detail {
namespace {

class column_reduction final : public along_axis {
 public:
  using along_axis::along_axis;

  std::string_view name() const override { return "reduce_columns"; }
  contract terms() const override { return {.operands = {front::anything}, .tail = true}; }

  void emit(stage& out) const override {
    kernel_writer kernel(out, "reduce_columns");
    add_sizes(kernel);
    if (out.device().gpu_skeletons) {
      emit_for_gpu(kernel, out);
    } else {
      emit_for_cpu(kernel, out);
    }
  }

 private:
  static constexpr std::int64_t narrow = 8;

  void write_hooks(kernel_writer& kernel, const stage& out, int width,
                   const std::string& suffix) const {
    const dtype type = out.anchor().type;
    kernel.load_hook("load" + suffix, out.operand(0),
                     {{split_.outer, split_.length, split_.inner}, width});
    kernel.store_hook("store" + suffix, {{split_.outer * split_.parts(), split_.inner}, width});
    define_combining(kernel, type, width, suffix);
  }

  void emit_for_gpu(kernel_writer& kernel, const stage& out) const {
    constexpr std::size_t most_bytes = 32;  // Of local memory for each work-item.
    const dtype type = out.anchor().type;
    const int widest = std::min(out.natural_width(), static_cast<int>(most_bytes / itemsize(type)));
    const int width = static_cast<int>(std::gcd(split_.inner, widest));
    write_hooks(kernel, out, width, "");

    // Neighbours take neighbouring columns, and a team shares a column only where it is long.
    const std::int64_t group_size = std::min<std::int64_t>(256, out.device().max_work_group_size);
    const std::int64_t vectors = split_.inner / width;
    const std::int64_t least_across = std::min<std::int64_t>(power_of_two_from(vectors), 32);
    const std::int64_t team =
        std::min(power_of_two_from(ceil_div(split_.chunk, 16)), group_size / least_across);
    kernel.define("TEAM", team);
    kernel.define("UNROLL", width == 1 ? 8 : 4);
    kernel.define("team_reduce", reducer(kernel.library(), op_, type).team_function(width));
    const std::int64_t columns = split_.outer * split_.parts() * vectors;
    kernel.launch(columns_gpu_cl, grid::linear(ceil_div(columns, group_size / team), group_size));
  }

  void emit_for_cpu(kernel_writer& kernel, const stage& out) const {
    write_hooks(kernel, out, 1, "_single");
    if (split_.inner < narrow && split_.chunk >= 32) return emit_narrow(kernel, out);
    write_hooks(kernel, out, width_within(split_.inner, out), "_vector");
    launch_strips(kernel, out, false);
  }

  void emit_narrow(kernel_writer& kernel, const stage& out) const {
    const dtype type = out.anchor().type;
    const int width = width_within(split_.chunk / 4, out);
    kernel.load_hook("load", out.operand(0),
                     {{split_.outer, split_.length, split_.inner}, width, 1});
    define_combining(kernel, type, width, "");
    kernel.define("FOLD_LANES_OF(v)",
                  reducer(kernel.library(), op_, type).fold_lanes({"v", type, width}).text);
    kernel.define("MOST_COLUMNS", narrow);
    kernel.launch(columns_narrow_cl,
                  share_among_threads(kernel, out.device(), split_.outer * split_.parts(),
                                      out.operand(0).size));
  }
};

}  // namespace

node_ptr make_column_reduction(const operation& op, node_ptr source, const axis_split& split,
                               const dims& shape) {
  const dtype type = source->type;
  return make_anchor(std::make_shared<column_reduction>(op, split), {std::move(source)}, type,
                     shape);
}

}  // namespace claret::detail
