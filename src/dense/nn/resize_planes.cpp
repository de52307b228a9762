#include "dense/nn/resize_planes.hpp"

#include <algorithm>

#include "claret/shape.hpp"
#include "codegen/kernel_writer.hpp"
#include "dense/nn/resize_planes.cl.hpp"

namespace claret::detail {
namespace {

// Resizes the middle two of four axes.
class resize_skeleton final : public skeleton {
 public:
  std::string_view name() const override { return "resize"; }
  void add_to_key(std::vector<std::int64_t>& /*key*/) const override {}
  contract terms() const override {
    return {.operands = {front::cheap, front::plain}, .tail = true};
  }

  void emit(stage& out) const override {
    constexpr std::int64_t rows = 4;
    const node& table = out.operand(1);
    const dims& shape = out.anchor().shape;
    const std::int64_t bands = ceil_div(shape[1], rows);
    const std::int64_t tasks = shape[0] * bands * shape[2] * shape[3];
    kernel_writer kernel(out, "resize");
    kernel.define("REAL", kernel.library().type(table.type));
    kernel.define("PAIR", kernel.library().type(table.type, 2));
    kernel.define("RESULT(sum)",
                  kernel.library().cast({"(sum)", table.type}, out.anchor().type).text);
    kernel.define("ROWS", rows);
    kernel.define("TAPS", table.shape[1]);
    kernel.define("INNER", shape[3] == 1 ? "1" : "inner");
    kernel.size("inner", shape[3]);
    kernel.size("height", shape[1]);
    kernel.size("width", shape[2]);
    kernel.size("bands", bands);
    kernel.size("tasks", tasks);
    kernel.pointer("TABLE", table);
    kernel.load_hook("load", out.operand(0), {out.operand(0).shape}, table.type);
    kernel.store_hook("store", {shape});
    const std::int64_t group_size = std::min<std::int64_t>(128, out.device().max_work_group_size);
    kernel.launch(resize_planes_cl, grid::linear(ceil_div(tasks, group_size), group_size));
  }
};

}  // namespace

expr resize_planes(expr x, int axis, std::int64_t height, std::int64_t width, const array& table) {
  dims shape = x.shape();
  const std::int64_t outer = shape.product(0, axis);
  const std::int64_t inner = shape.product(axis + 2);
  const dtype type = x.dtype();
  const node_ptr planes =
      reshape(std::move(x), {outer, shape[axis], shape[axis + 1], inner}).node();
  shape[axis] = height;
  shape[axis + 1] = width;
  return reshape(expr(make_anchor(std::make_shared<resize_skeleton>(), {planes, table.node()}, type,
                                  {outer, height, width, inner})),
                 shape);
}

}  // namespace claret::detail
