#include <fmt/core.h>

#include <algorithm>

#include "codegen/reducer.hpp"
#include "plan/map.hpp"
#include "sparse/balanced_cpu.cl.hpp"
#include "sparse/balanced_gpu.cl.hpp"
#include "sparse/balanced_inner.cl.hpp"
#include "sparse/spmv.hpp"
#include "sparse/streaming.cl.hpp"

namespace claret::detail {
namespace {

class balanced_skeleton : public skeleton {
 public:
  enum operand : std::uint8_t { x, tile_rows, offsets, indices, values, inner_tiles };

  balanced_skeleton(std::int64_t tile_size, bool splits_rows)
      : tile_size_(tile_size), splits_rows_(splits_rows) {}

  std::string_view name() const override { return "spmv_balanced"; }
  void add_to_key(std::vector<std::int64_t>& key) const override { key.push_back(tile_size_); }
  contract terms() const override {
    std::vector operands(splits_rows_ ? inner_tiles + 1 : inner_tiles, front::plain);
    operands[x] = front::cheap;
    return {.operands = std::move(operands), .tail = true, .totals = true};
  }

  void emit(stage& out) const override {
    const dtype type = out.anchor().type;
    const std::int64_t tiles = out.operand(tile_rows).size - 1;
    const int tile_sums = splits_rows_ ? emit_inner_tiles(out, tiles) : -1;

    kernel_writer kernel(out, std::string(name()));
    write_common(kernel, out);
    kernel.store_hook("store", {{out.anchor().size}});
    kernel.pointer("offsets", out.operand(offsets));
    if (!out.device().gpu_skeletons) {
      const std::int64_t work = out.operand(values).size + out.anchor().size;
      return kernel.launch(balanced_cpu_cl, share_among_threads(kernel, out.device(), tiles, work));
    }
    kernel.size("tiles", tiles);
    if (splits_rows_) {
      kernel.pointer("tile_sums", tile_sums, false);
      kernel.define("load_tile_sum(tile)",
                    kernel.library().load("tile_sums + tile", type, 1, true).text);
    }
    const std::int64_t group_size = tile_window(out.device()).group_size;
    kernel.launch(with_loads(out, balanced_gpu_cl),
                  grid::linear(groups_for(out, tiles, group_size), group_size));
  }

 private:
  // Whether a real matrix is too large for the caches of a GPU that can load past them.
  static bool streams(const stage& out) {
    constexpr std::int64_t least_entries = std::int64_t{1} << 22;
    const node& entries = out.operand(values);
    return out.device().gpu_skeletons &&
           out.device().has_extension("cl_nv_device_attribute_query") &&
           entries.size >= least_entries && !is_complex(out.anchor().type);
  }

  static std::string with_loads(const stage& out, std::string_view body) {
    return fmt::format("{}{}", streams(out) ? streaming_cl : "", body);
  }

  void write_common(kernel_writer& kernel, const stage& out) const {
    const dtype type = out.anchor().type;
    const hook_form entries{{out.operand(values).size}};
    kernel.pointer("tile_rows", out.operand(tile_rows));
    if (streams(out)) {
      kernel.pointer("column_data", out.operand(indices));
      kernel.pointer("value_data", out.operand(values));
      kernel.define("VALUE_BYTES", static_cast<std::int64_t>(itemsize(out.operand(values).type)));
    } else {
      kernel.load_hook("load_column", out.operand(indices), entries);
      kernel.load_hook("load_value", out.operand(values), entries, type);
    }
    kernel.load_hook("load_x", out.operand(x), {{out.operand(x).size}}, type);
    define_arithmetic(kernel, type);
    kernel.define("product(entry)", "multiply(load_value(entry), load_x(load_column(entry)))");
    kernel.define("TILE", tile_size_);
    kernel.define("PER_ITEM", tile_window::per_item);
  }

  // Returns the slot of the sums.
  int emit_inner_tiles(stage& out, std::int64_t tiles) const {
    const dtype type = out.anchor().type;
    const int tile_sums = out.scratch(type, tiles);
    kernel_writer kernel(out, "spmv_long_rows");
    write_common(kernel, out);
    kernel.pointer("inner_tiles", out.operand(inner_tiles));
    kernel.define("team_sum",
                  reducer(kernel.library(), operation_named("add"), type).team_function());
    const value sum{"sum", type};
    kernel.hook("store_tile_sum", {{tiles}}, {sum}, [&](scope& body, const position& at) {
      body.store(tile_sums, sum, at);
      return std::nullopt;
    });
    kernel.launch(
        with_loads(out, balanced_inner_cl),
        grid::linear(out.operand(inner_tiles).size, tile_window(out.device()).group_size));
    return tile_sums;
  }

  std::int64_t tile_size_;
  bool splits_rows_;
};

}  // namespace

// Room for the widest elements, since one layout serves every type.
tile_window::tile_window(const device_info& device)
    : group_size(std::min<std::int64_t>(device.local_memory >= 32768 ? 256 : 64,
                                        device.max_work_group_size)) {}

expr balanced_product(const matrix_state& a, const expr& x, dtype type) {
  const sparse_pattern& pattern = *a.pattern;
  const product_layout& layout = pattern.layout();
  const bool splits_rows = layout.inner_tiles.has_value();
  std::vector operands{x.node(), layout.starts.node(), pattern.offsets.node(),
                       pattern.indices.node(), a.values.node()};
  if (splits_rows) operands.push_back(layout.inner_tiles.node());
  return expr(make_anchor(std::make_shared<balanced_skeleton>(layout.tile_size, splits_rows),
                          std::move(operands), type, {pattern.rows()}));
}

}  // namespace claret::detail
