#include <fmt/format.h>

#include <algorithm>

#include "dense/launches.hpp"
#include "dense/nvidia/async.cl.hpp"
#include "dense/nvidia/async_products.cl.hpp"
#include "dense/nvidia/blocks16.cl.hpp"
#include "dense/nvidia/blocks64.cl.hpp"
#include "dense/nvidia/outlet_patches.cl.hpp"
#include "dense/nvidia/outlet_shelf.cl.hpp"
#include "dense/nvidia/patch.cl.hpp"
#include "dense/nvidia/pipeline.cl.hpp"
#include "dense/nvidia/pipeline_core16.cl.hpp"
#include "dense/nvidia/pipeline_core64.cl.hpp"
#include "dense/nvidia/pipeline_operand.cl.hpp"
#include "dense/nvidia/pipeline_ring.cl.hpp"
#include "dense/nvidia/planes.hpp"
#include "dense/nvidia/repair.cl.hpp"
#include "dense/nvidia/stream.cl.hpp"
#include "dense/nvidia/stream_operand.cl.hpp"
#include "dense/nvidia/stream_square.cl.hpp"
#include "dense/nvidia/tile16.cl.hpp"
#include "dense/nvidia/tile64.cl.hpp"
#include "dense/nvidia/warp.cl.hpp"
#include "dense/nvidia/warp_core.cl.hpp"

namespace claret::detail {
namespace {

void include_units(product_writer& kernel, const product& work) {
  kernel.include(warp_cl);
  include_parts(kernel, work);
}

void include_patches(product_writer& kernel, const product& work) {
  include_plain_sums(kernel, work.store_width(8), true);
  kernel.include(repair_cl);
  kernel.include(patch_cl);
}

// One instruction names every sum of a work-item, which no loop in OpenCL C can write.
void define_sum_registers(product_writer& kernel, int columns) {
  std::vector<std::string> registers;
  std::vector<std::string> operands;
  for (int sum = 0; sum < columns / 2; ++sum) {
    registers.push_back(fmt::format("%{}", sum));
    operands.push_back(fmt::format("\"+f\"(sums[{}])", sum));
  }
  kernel.define("UNIT_SHAPE", fmt::format("\"m64n{}k16\"", columns));
  kernel.define("SUM_REGISTERS", fmt::format("\"{{{}}}\"", fmt::join(registers, ", ")));
  kernel.define("SUM_OPERANDS(sums)", fmt::format("{}", fmt::join(operands, ", ")));
}

void include_outlet(product_writer& kernel, const product& work) {
  if (work.type != dtype::f16 || work.slices > 1) {
    include_patches(kernel, work);
    return kernel.include(outlet_patches_cl);
  }
  const int width = work.store_width(8);
  kernel.define("STORE_WIDTH", width);
  kernel.define("halves_t", kernel.library().type(dtype::u16, width));
  kernel.define("LOAD_HALVES", width > 1 ? fmt::format("vload_half{}", width) : "vload_half");
  kernel.store_result("store", width, dtype::f16);
  kernel.include(outlet_shelf_cl);
}

}  // namespace

void emit_warps(const product& work) {
  const bool is_double = work.type == dtype::f64;
  product_writer kernel(work, "matmul_warps");
  include_units(kernel, work);
  kernel.include(is_double ? blocks64_cl : blocks16_cl);
  include_patches(kernel, work);
  kernel.include_for_each_side(is_double ? tile64_cl : tile16_cl);
  kernel.include(warp_core_cl);
  launch_tiles(kernel, work, 8);
}

void emit_stream(const product& work) {
  product_writer kernel(work, "matmul_stream");
  for (const side which : {side::a, side::b}) kernel.load_operand(which, work.coalesced(which));
  include_units(kernel, work);
  include_plain_sums(kernel, work.store_width(4), true);
  for (const std::string_view text : {repair_cl, blocks16_cl, stream_square_cl})
    kernel.include(text);
  kernel.include_for_each_side(stream_operand_cl);
  kernel.launch(stream_cl, work.tile.tiles(work.size) * work.slices, work.tile.group_size());
}

void emit_pipeline(const product& work) {
  constexpr std::int64_t words_per_group = 64;  // Two descriptions of tensors.
  const auto [a, b] = emit_planes(work);
  const tiling& tile = work.tile;
  const std::int64_t groups =
      std::min<std::int64_t>(tile.tiles(work.size) * work.slices, work.out.device().compute_units);

  product_writer kernel(work, "matmul_pipeline");
  add_planes(kernel, side::a, a);
  add_planes(kernel, side::b, b);
  kernel.define("MULTIPLIERS", tile.items());
  kernel.define("SUMS", tile.item_rows * tile.item_columns / 32);
  kernel.pointer("tensors", work.out.scratch(dtype::u32, groups * words_per_group), true);
  include_units(kernel, work);
  kernel.include(async_cl);
  include_outlet(kernel, work);
  kernel.include_for_each_side(pipeline_operand_cl);
  kernel.include(pipeline_ring_cl);
  if (work.type == dtype::f64) {
    kernel.include(blocks64_cl);
    kernel.include(pipeline_core64_cl);
  } else {
    define_sum_registers(kernel, tile.columns);
    kernel.include(async_products_cl);
    kernel.include(pipeline_core16_cl);
  }
  kernel.launch(pipeline_cl, groups, tile.group_size());
}

}  // namespace claret::detail
