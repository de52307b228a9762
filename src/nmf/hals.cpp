#include "nmf/hals.hpp"

#include <algorithm>

#include "codegen/kernel_writer.hpp"
#include "nmf/hals.cl.hpp"
#include "plan/map.hpp"

namespace claret::detail {
namespace {

class hals_skeleton final : public skeleton {
 public:
  std::string_view name() const override { return "hals"; }
  void add_to_key(std::vector<std::int64_t>& /*key*/) const override {}
  contract terms() const override { return {.operands = std::vector(3, front::plain)}; }

  void emit(stage& out) const override {
    constexpr std::int64_t most_in_registers = 64;
    const device_info& device = out.device();
    const std::int64_t rows = out.anchor().shape[0];
    const std::int64_t rank = out.anchor().shape[1];
    const std::int64_t group_size =
        device.gpu_skeletons ? std::min<std::int64_t>(64, device.max_work_group_size) : 1;
    const std::int64_t chunk = device.gpu_skeletons
                                   ? group_size
                                   : ceil_div(rows, cpu_threads_for(device, rows * rank * rank));
    const bool unrolls = device.type != device_type::cpu && rank <= most_in_registers;

    kernel_writer kernel(out, "hals");
    kernel.define("real", kernel.library().type(out.anchor().type));
    kernel.define("RANK", rank);
    kernel.define("OVER_COLUMNS", unrolls ? "UNROLLED" : "");
    kernel.size("rows", rows);
    kernel.size("chunk", chunk);
    kernel.pointer("factor", out.operand(0));
    kernel.pointer("descent", out.operand(1));
    kernel.pointer("gram", out.operand(2));
    kernel.pointer("result", out.result_slot(), true);
    kernel.launch(hals_cl, grid::linear(ceil_div(rows, chunk), group_size));
  }
};

}  // namespace

expr hals_sweep(const expr& factor, const expr& descent, const expr& gram) {
  return expr(make_anchor(std::make_shared<hals_skeleton>(),
                          {factor.node(), descent.node(), gram.node()}, factor.dtype(),
                          factor.shape()));
}

}  // namespace claret::detail
