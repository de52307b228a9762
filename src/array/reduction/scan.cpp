#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "array/reduction/along_axis.hpp"
#include "array/reduction/scan_columns_gpu.cl.hpp"
#include "array/reduction/scan_narrow_gpu.cl.hpp"
#include "array/reduction/scan_rows_cpu.cl.hpp"
#include "array/reduction/scan_rows_gpu.cl.hpp"

namespace claret::detail {
namespace {

// How a GPU's work-group shares the rows of narrow columns.
struct narrow_tile {
  narrow_tile(const device_info& device, dtype type, std::int64_t length, std::int64_t inner)
      : group_size(
            std::min(std::clamp<std::int64_t>(power_of_two_from(ceil_div(length, run) * inner), 32,
                                              itemsize(type) > 4 ? 64 : 256),
                     device.max_work_group_size)),
        rows(group_size / inner * run),
        suits(device.gpu_skeletons && inner > 1 && inner < 16 && rows > 0 && 2 * length > rows) {}

  static constexpr std::int64_t run = 13;  // Odd, so that neighbours meet different banks.
  std::int64_t group_size;
  std::int64_t rows;
  bool suits;
};

// Scans each chunk, starting from the running total of the chunks before it: its second operand.
// That reads the source twice, but unlike a look-back it gives the same bits in every run.
class scan final : public along_axis {
 public:
  using along_axis::along_axis;

  std::string_view name() const override { return "scan"; }

  contract terms() const override {
    return {.operands = std::vector(split_.parts() > 1 ? 2 : 1, front::anything), .tail = true};
  }

  void emit(stage& out) const override {
    kernel_writer kernel(out, "scan");
    add_sizes(kernel);
    const narrow_tile tile(out.device(), out.anchor().type, split_.length, split_.inner);
    if (split_.inner == 1) {
      emit_rows(kernel, out);
    } else if (tile.suits) {
      write_hooks(kernel, out, {{split_.outer, split_.length * split_.inner}}, "");
      write_start(kernel, out, 1, "");
      kernel.define("RUN", narrow_tile::run);
      kernel.launch(scan_narrow_gpu_cl,
                    grid::linear(split_.outer * split_.parts(), tile.group_size));
    } else {
      emit_columns(kernel, out);
    }
  }

 private:
  void write_hooks(kernel_writer& kernel, const stage& out, const hook_form& form,
                   const std::string& suffix) const {
    kernel.load_hook("load" + suffix, out.operand(0), form);
    kernel.store_hook("store" + suffix, form);
    define_combining(kernel, out.anchor().type, form.width, suffix);
  }

  // `total_until(outer, part, inner)` includes that part.
  void write_start(kernel_writer& kernel, const stage& out, int width,
                   const std::string& suffix) const {
    if (split_.parts() > 1) {
      kernel.load_hook("total_until" + suffix, out.operand(1),
                       {{split_.outer, split_.parts(), split_.inner}, width});
    } else {
      kernel.define("total_until" + suffix + "(i, j, k)", "IDENTITY" + suffix);
    }
  }

  void emit_rows(kernel_writer& kernel, const stage& out) const {
    const bool on_gpu = out.device().gpu_skeletons;
    const dtype type = out.anchor().type;
    const bool can_leave_a_rest = !on_gpu || split_.outer == 1;
    const int width = can_leave_a_rest
                          ? width_within(split_.length, out)
                          : static_cast<int>(std::gcd(split_.length, out.natural_width()));
    write_hooks(kernel, out, {{split_.outer, split_.length}, width}, "_vector");
    write_hooks(kernel, out, {{split_.outer, split_.length}}, "");
    write_start(kernel, out, 1, "");

    function_library& library = kernel.library();
    kernel.define("SCAN_LANES(v)", reducer(library, op_, type).scan_lanes({"v", type, width}).text);
    kernel.define("LAST_LANE(v)", library.lane({"v", type, width}, width - 1).text);
    kernel.define("SPLAT(v)", library.splat({"v", type}, width).text);
    if (on_gpu) {
      const std::int64_t bytes_each = (std::max(32 / width, 4) + (width > 2 ? 2 : 3)) *
                                      static_cast<std::int64_t>(itemsize(type));
      const std::int64_t largest =
          power_of_two_from((out.device().local_memory / bytes_each) + 1) / 2;
      kernel.launch(scan_rows_gpu_cl, form_teams(kernel, out.device(), split_, width,
                                                 std::min<std::int64_t>(largest, 256)));
    } else {
      kernel.launch(scan_rows_cpu_cl,
                    share_among_threads(kernel, out.device(), split_.outer * split_.parts(),
                                        out.anchor().size));
    }
  }

  void emit_columns(kernel_writer& kernel, const stage& out) const {
    const auto write_form = [&](int width, const std::string& suffix) {
      write_hooks(kernel, out, {{split_.outer, split_.length, split_.inner}, width}, suffix);
      write_start(kernel, out, width, suffix);
    };
    if (!out.device().gpu_skeletons) {
      write_form(width_within(split_.inner, out), "_vector");
      write_form(1, "_single");
      return launch_strips(kernel, out, true);
    }
    const std::int64_t group_size = std::min<std::int64_t>(256, out.device().max_work_group_size);
    const int width = static_cast<int>(std::gcd(split_.inner, out.natural_width()));
    write_form(width, "");
    const auto in_128_bytes =
        static_cast<std::int64_t>(128 / (width * itemsize(out.anchor().type)));
    kernel.define("BAND",
                  std::clamp<std::int64_t>(in_128_bytes, 1, power_of_two_from(split_.chunk)));
    const std::int64_t tasks = split_.outer * split_.parts() * (split_.inner / width);
    kernel.launch(scan_columns_gpu_cl, grid::linear(ceil_div(tasks, group_size), group_size));
  }
};

// Chunks spread the work, and they keep rounding errors from growing with the length.
std::int64_t chunk_for(const node& source, std::int64_t outer, std::int64_t length,
                       std::int64_t inner) {
  const device_info& device = device_of(source);
  constexpr std::int64_t row_chunk = 8192;
  constexpr std::int64_t column_chunk = 32;
  if (inner == 1) {
    const bool is_busy = device.gpu_skeletons && outer >= 4L * device.compute_units;
    return length <= (is_busy ? 128 : 4) * row_chunk ? length : row_chunk;
  }
  if (!device.gpu_skeletons) return filling_chunk(device, outer, length, inner);
  if (const narrow_tile tile(device, source.type, length, inner); tile.suits) return tile.rows;
  const bool is_busy = outer * inner >= 2048L * device.compute_units;
  return length <= (is_busy ? 128 : 2) * column_chunk ? length : column_chunk;
}

}  // namespace

node_ptr make_scan(const operation& op, const node_ptr& source, std::int64_t length,
                   std::int64_t inner) {
  const std::int64_t outer = source->size / (length * inner);
  const axis_split split{outer, length, inner, chunk_for(*source, outer, length, inner)};
  std::vector<node_ptr> operands{source};
  if (const std::int64_t parts = split.parts(); parts > 1) {
    operands.push_back(
        make_scan(op, reduce_chunks(op, source, split, {outer, parts, inner}), parts, inner));
  }
  return make_anchor(std::make_shared<scan>(op, split), std::move(operands), source->type,
                     source->shape);
}

}  // namespace claret::detail
