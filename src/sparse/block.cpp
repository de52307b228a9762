#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "plan/map.hpp"
#include "sparse/block.cl.hpp"
#include "sparse/block_cpu.cl.hpp"
#include "sparse/block_gpu.cl.hpp"
#include "sparse/lengths.hpp"
#include "sparse/spmv.hpp"

namespace claret::detail {
namespace {

constexpr std::int64_t long_row = 128;

class block_skeleton : public skeleton {
 public:
  enum operand : std::uint8_t { offsets, indices, values, x };

  block_skeleton(std::int64_t parts, bool has_long_rows)
      : parts_(parts), has_long_rows_(has_long_rows) {}

  std::string_view name() const override { return "spmm"; }
  void add_to_key(std::vector<std::int64_t>& key) const override {
    key.insert(key.end(), {parts_, has_long_rows_ ? 1 : 0});
  }

  // Rows of `x` are gathered, so they had better be whole in memory.
  contract terms() const override {
    return {.operands = std::vector(4, front::plain), .tail = true, .totals = true};
  }

  void emit(stage& out) const override {
    const node& result = out.anchor();
    const std::int64_t rows = result.shape[0];
    const std::int64_t columns = result.shape[1];
    const auto width = static_cast<int>(std::gcd(columns, out.natural_width()));
    const hook_form entries{{out.operand(values).size}};

    kernel_writer kernel(out, std::string(name()));
    kernel.pointer("offsets", out.operand(offsets));
    kernel.load_hook("load_index", out.operand(indices), entries);
    kernel.hook("load_value", entries, {}, [&](scope& body, const position& at) {
      function_library& library = kernel.library();
      const value one = library.cast(body.evaluate(out.operand(values), at), result.type);
      return library.splat(body.code().bind(one), width);
    });
    kernel.load_hook("load_x", out.operand(x), {out.operand(x).shape, width}, result.type);
    kernel.store_hook("store", {result.shape, width});
    define_arithmetic(kernel, result.type, width);
    kernel.define("WIDTH", width);
    kernel.size("columns", columns);
    if (!out.device().gpu_skeletons) {
      const std::int64_t work = (entries.extents[0] + rows) * columns;
      const grid threads = share_among_threads(kernel, out.device(), rows, work);
      return kernel.launch(fmt::format("{}{}", block_cl, block_cpu_cl), threads);
    }

    const std::int64_t group_size = std::min<std::int64_t>(256, out.device().max_work_group_size);
    const std::int64_t lanes = std::min(power_of_two_from(columns / width), group_size / 8);
    const std::int64_t parts = std::min(parts_, group_size / lanes);
    const std::int64_t tiles =
        ceil_div(rows, group_size / lanes / parts) * ceil_div(columns, lanes * width);
    kernel.define("LANES", lanes);
    kernel.define("PARTS", parts);
    kernel.define("LONG_ROW", long_row * parts_);
    kernel.define("HAS_LONG_ROWS", has_long_rows_ ? 1 : 0);
    kernel.size("rows", rows);
    kernel.size("tiles", tiles);
    kernel.launch(fmt::format("{}{}", block_cl, block_gpu_cl),
                  grid::linear(groups_for(out, tiles, group_size), group_size));
  }

 private:
  std::int64_t parts_;
  bool has_long_rows_;
};

}  // namespace

expr block_product(const sparse_matrix& a, const expr& x, dtype type) {
  const std::int64_t parts = team_for_rows(a, 32);
  const bool has_long_rows =
      a.device().info().gpu_skeletons && a.state().pattern->longest_row() > long_row * parts;
  return expr(make_anchor(std::make_shared<block_skeleton>(parts, has_long_rows),
                          {a.offsets().node(), a.indices().node(), a.values().node(), x.node()},
                          type, {a.rows(), x.shape()[1]}));
}

}  // namespace claret::detail
