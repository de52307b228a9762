#include "solve/basis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "array/own_kernel.hpp"
#include "claret/reduce.hpp"
#include "plan/map.hpp"
#include "solve/basis_dots.cl.hpp"

namespace claret::detail {
namespace {

// The map skeleton, with a loop over the rows in front of its hook.
class combination_skeleton : public skeleton {
 public:
  enum operand : std::uint8_t { basis, count, weights };

  std::string_view name() const override { return "combine_basis"; }
  void add_to_key(std::vector<std::int64_t>& /*key*/) const override {}
  contract terms() const override {
    return {.operands = {front::plain, front::cheap, front::plain}, .tail = true, .totals = true};
  }

  void emit(stage& out) const override {
    emit_visits(out, std::string(name()), out.anchor().size,
                [&](kernel_writer& kernel, std::string_view visit, const hook_form& form) {
                  kernel.hook(fmt::format("{}_sum", visit), form, {},
                              [&](scope& body, const position& at) {
                                return sum_rows(kernel.library(), out, body, at);
                              });
                  kernel.store_hook(fmt::format("{}_store", visit), form);
                  kernel.define(fmt::format("{}(i)", visit),
                                fmt::format("{0}_store(i, {0}_sum(i))", visit));
                });
  }

 private:
  static value sum_rows(function_library& library, const stage& out, scope& body,
                        const position& at) {
    const dtype type = out.anchor().type;
    const int width = body.width();
    statements& code = body.code();
    const value rows = body.evaluate(out.operand(count), {});
    code.add(
        fmt::format("{} sum = {};", library.type(type, width), library.zero(type, width).text));
    code.add("#pragma unroll 4");
    code.open_block(fmt::format("for (index_t row = 0; row < {}; ++row)", rows.text));
    const position row =
        body.indices().variable({"row", body.indices().index_type()}, out.operand(weights).size);
    const value weight = body.evaluate_lanes(out.operand(weights), row);
    const value lanes =
        body.evaluate_lanes(out.operand(basis), position(at).add(row, out.anchor().size));
    code.add(fmt::format("sum = {}(sum, {}({}, {}));", library.function("add", type, width),
                         library.function("multiply", type, width), weight.text, lanes.text));
    code.close_block();
    return {"sum", type, width};
  }
};

}  // namespace

array empty_basis(std::int64_t rows, const expr& example) {
  const device_ptr device = example.device().state();
  const layout where = layout::row_major({rows, example.size()});
  const auto bytes =
      checked_size(where.shape) * static_cast<std::int64_t>(itemsize(example.dtype()));
  return expr(make_buffer(device, device->allocate(bytes), example.dtype(), where));
}

expr basis_dots(const expr& basis, const expr& count, const expr& w) {
  const device home = w.device();
  const device_info& info = home.info();
  constexpr std::int64_t block = 4;
  const std::int64_t rows = basis.shape()[0];
  const std::int64_t group_size =
      info.gpu_skeletons ? std::min<std::int64_t>(128, info.max_work_group_size) : 1;
  // A CPU's chunk of `w` stays in its nearest cache; a GPU wants a few groups on every unit.
  const std::int64_t rounds =
      info.gpu_skeletons ? ceil_div(w.size(), group_size * 8 * info.compute_units) : 2048;
  const std::int64_t chunk = std::max<std::int64_t>(rounds, 4) * group_size;
  const std::int64_t parts = std::max<std::int64_t>(ceil_div(w.size(), chunk), 1);
  array partials;
  own_kernel(home, basis_dots_cl, "basis_dots", {{"T", w.dtype()}},
             {{"GROUP", group_size}, {"BLOCK", block}})(
      {.global = {parts * ceil_div(rows, block) * group_size}}, basis, rows, w.size(), chunk, count,
      w, out(partials, {rows, parts}, w.dtype()));
  return sum(partials, 1);
}

expr basis_combination(const expr& basis, const expr& count, const expr& weights) {
  return expr(make_anchor(std::make_shared<combination_skeleton>(),
                          {basis.node(), count.node(), weights.node()}, basis.dtype(),
                          {basis.shape()[1]}));
}

}  // namespace claret::detail
