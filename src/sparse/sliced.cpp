#include <fmt/format.h>

#include <algorithm>

#include "plan/map.hpp"
#include "sparse/sliced.cl.hpp"
#include "sparse/sliced_cpu.cl.hpp"
#include "sparse/sliced_gpu.cl.hpp"
#include "sparse/spmv.hpp"

namespace claret::detail {
namespace {

class sliced_skeleton : public skeleton {
 public:
  enum operand : std::uint8_t { starts, distances, values, x, diagonals };

  sliced_skeleton(int height, bool has_diagonals)
      : height_(height), has_diagonals_(has_diagonals) {}

  std::string_view name() const override { return "spmv_sliced"; }
  void add_to_key(std::vector<std::int64_t>& key) const override { key.push_back(height_); }
  contract terms() const override {
    contract made{.operands = {front::plain, front::plain, front::plain, front::cheap},
                  .tail = true,
                  .totals = true};
    if (has_diagonals_) made.operands.push_back(front::plain);
    return made;
  }

  void emit(stage& out) const override {
    const std::int64_t rows = out.anchor().size;
    const bool gpu = out.device().gpu_skeletons;
    const int width = gpu ? 1 : height_;
    kernel_writer kernel(out, std::string(name()));
    write_hooks(kernel, out, width);
    kernel.define("HAS_DIAGONALS", has_diagonals_ ? 1 : 0);
    if (has_diagonals_) {
      kernel.define("SCATTERED", scattered_slice);
      kernel.pointer("diagonals", out.operand(diagonals));
      kernel.load_hook("load_run_of_x", out.operand(x), {{out.operand(x).size}, width, -1, false},
                       out.anchor().type);
    }
    kernel.define("HEIGHT", height_);
    kernel.define("UNROLL", gpu ? unroll(out) : 1);
    kernel.size("rows", rows);
    if (!gpu) {
      const grid threads = share_among_threads(kernel, out.device(), ceil_div(rows, width),
                                               out.operand(values).size);
      return kernel.launch(fmt::format("{}{}", sliced_cl, sliced_cpu_cl), threads);
    }
    // Larger groups leave fewer partial results, but a small matrix would fill too few units.
    const bool is_large = out.has(role::total) && out.group().inlined.size() <= 32 &&
                          rows >= 2048L * out.device().compute_units;
    const std::int64_t group_size =
        std::min<std::int64_t>(is_large ? 512 : 256, out.device().max_work_group_size);
    const std::int64_t groups = groups_for(out, ceil_div(rows, group_size), group_size);
    kernel.launch(fmt::format("{}{}", sliced_cl, sliced_gpu_cl), grid::linear(groups, group_size));
  }

 private:
  // The usual slice, in as few equal rounds as the registers allow.
  std::int64_t unroll(const stage& out) const {
    constexpr std::int64_t most = 8;
    const std::int64_t columns =
        ceil_div(out.operand(values).size / height_, out.operand(starts).size - 1);
    return ceil_div(columns, ceil_div(columns, most));
  }

  static void write_hooks(kernel_writer& kernel, const stage& out, int width) {
    const dtype type = out.anchor().type;
    const hook_form slots{{out.operand(values).size}, width};
    function_library& library = kernel.library();
    kernel.pointer("slice_starts", out.operand(starts));
    kernel.load_hook("load_distance", out.operand(distances), slots, dtype::i32);
    kernel.load_hook("load_value", out.operand(values), slots, type);
    const value column{"column", dtype::i32, width};
    kernel.hook("load_x", {{}, width}, {column}, [&](scope& body, const position&) {
      const value index = body.code().bind(library.cast(column, body.indices().index_type()));
      const position at = body.indices().variable(index, out.operand(x).size);
      return library.cast(body.evaluate_lanes(out.operand(x), at), type);
    });
    kernel.store_hook("store_vector", {{out.anchor().size}, width});
    kernel.store_hook("store", {{out.anchor().size}});

    std::vector<value> numbers;
    std::vector<std::string> lanes;
    for (int lane = 0; lane < width; ++lane) {
      numbers.push_back({std::to_string(lane), dtype::i32});
      lanes.push_back(library.lane({"sum", type, width}, lane).text);
    }
    define_arithmetic(kernel, type, width);
    kernel.define("element_t", library.type(type));
    kernel.define("columns_t", library.type(dtype::i32, width));
    kernel.define("WIDTH", width);
    kernel.define("LANES", library.pack(numbers).text);
    kernel.define("LANES_OF_SUM", fmt::format("{{{}}}", fmt::join(lanes, ", ")));
    kernel.define("PADDING",
                  fmt::format("(int)({})", padding_distance(out.operand(distances).type)));
    kernel.define("is_entry(distance)",
                  fmt::format("{}(distance, (columns_t)PADDING)",
                              library.function("not_equal", dtype::i32, width)));
  }

  int height_;
  bool has_diagonals_;
};

}  // namespace

expr sliced_product(const matrix_state& a, const expr& x, dtype type) {
  const product_layout& layout = a.pattern->layout();
  std::vector operands{layout.starts.node(), layout.distances.node(), a.sliced_values().node(),
                       x.node()};
  if (layout.diagonals) operands.push_back(layout.diagonals->node());
  const auto product =
      std::make_shared<sliced_skeleton>(layout.height, layout.diagonals.has_value());
  return expr(make_anchor(product, std::move(operands), type, {a.pattern->rows()}));
}

}  // namespace claret::detail
