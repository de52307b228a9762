#include <fmt/core.h>

#include <algorithm>

#include "array/own_kernel.hpp"
#include "codegen/reducer.hpp"
#include "plan/map.hpp"
#include "runtime/trial.hpp"
#include "sparse/balanced_cpu.cl.hpp"
#include "sparse/balanced_gpu.cl.hpp"
#include "sparse/balanced_inner.cl.hpp"
#include "sparse/spmv.hpp"
#include "sparse/streaming.cl.hpp"
#include "sparse/streaming_trial.cl.hpp"

namespace claret::detail {
namespace {

bool streams_rightly(const device& twin) {
  array answer;
  own_kernel(twin, std::string(streaming_cl).append(streaming_trial_cl), "trial")(
      {{1}}, from_host({1U, 2U, 4U}, twin), out(answer, {1}, dtype::u64));
  return answer.item<std::uint64_t>() == 0x2'0000'0005;
}

// Whether a real matrix is too large for the caches of a GPU that can load past them.
bool should_stream(const array& values, dtype type) {
  constexpr std::int64_t least_entries = std::int64_t{1} << 22;
  const device home = values.device();
  return values.size() >= least_entries && !is_complex(type) && home.info().gpu_skeletons &&
         is_nvidia(home.info()) && passes_trial(*home.state(), "streaming loads", streams_rightly);
}

class balanced_skeleton : public skeleton {
 public:
  enum operand : std::uint8_t { x, tile_rows, offsets, indices, values, inner_tiles };

  balanced_skeleton(std::int64_t tile_size, bool splits_rows, bool streams)
      : tile_size_(tile_size), splits_rows_(splits_rows), streams_(streams) {}

  std::string_view name() const override { return "spmv_balanced"; }
  void add_to_key(std::vector<std::int64_t>& key) const override {
    key.insert(key.end(), {tile_size_, streams_ ? 1 : 0});
  }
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
    kernel.launch(with_loads(balanced_gpu_cl),
                  grid::linear(groups_for(out, tiles, group_size), group_size));
  }

 private:
  std::string with_loads(std::string_view body) const {
    return fmt::format("{}{}", streams_ ? streaming_cl : "", body);
  }

  void write_common(kernel_writer& kernel, const stage& out) const {
    const dtype type = out.anchor().type;
    const hook_form entries{{out.operand(values).size}};
    kernel.pointer("tile_rows", out.operand(tile_rows));
    if (streams_) {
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
        with_loads(balanced_inner_cl),
        grid::linear(out.operand(inner_tiles).size, tile_window(out.device()).group_size));
    return tile_sums;
  }

  std::int64_t tile_size_;
  bool splits_rows_;
  bool streams_;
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
  return expr(make_anchor(std::make_shared<balanced_skeleton>(layout.tile_size, splits_rows,
                                                              should_stream(a.values, type)),
                          std::move(operands), type, {pattern.rows()}));
}

}  // namespace claret::detail
