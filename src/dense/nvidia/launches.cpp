#include <fmt/format.h>

#include <algorithm>

#include "dense/launches.hpp"
#include "dense/nvidia/async.cl.hpp"
#include "dense/nvidia/blocks16.cl.hpp"
#include "dense/nvidia/blocks64.cl.hpp"
#include "dense/nvidia/pack.cl.hpp"
#include "dense/nvidia/parts.cl.hpp"
#include "dense/nvidia/patch.cl.hpp"
#include "dense/nvidia/pipeline.cl.hpp"
#include "dense/nvidia/pipeline_operand.cl.hpp"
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

// An operand as the copy engine reads it: `matrices` times the parts, as planes with dense rows.
struct planes {
  bool along_depth;
  std::int64_t matrices;
  std::int64_t pitch;
  std::int64_t plane_size;
  const node* in_place = nullptr;  // If it is null, the planes are in the slot.
  int slot = -1;
  std::int64_t offset = 0;
};

void include_parts(product_writer& kernel, const product& work) {
  kernel.define("PARTS", parts_of(work.type));
  if (work.type != dtype::f64) kernel.include(parts_cl);
}

void include_units(product_writer& kernel, const product& work) {
  kernel.include(warp_cl);
  include_parts(kernel, work);
}

void include_patches(product_writer& kernel, const product& work) {
  include_plain_sums(kernel, work.store_width(8), true);
  kernel.include(repair_cl);
  kernel.include(patch_cl);
}

// The operand's layout as a stack of matrices, if strides can express that.
std::optional<layout> as_matrices(const product& work, side which, const layout& where) {
  return where.reshaped(work.extents(which));
}

std::optional<planes> planes_in_place(const product& work, side which) {
  constexpr std::int64_t alignment = 8;
  const std::optional<memory_view> view = work.out.in_memory(work.operand(which));
  if (work.type != dtype::f16 || !view || view->alignment < alignment) return std::nullopt;
  const std::optional<layout> where = as_matrices(work, which, view->where);
  if (!where) return std::nullopt;
  const dims& strides = where->strides;
  const bool along_rows = strides[2] == 1;
  const std::int64_t pitch = strides[along_rows ? 1 : 2];
  const bool is_shared = work.size.batches == 1 || strides[0] == 0;
  const std::int64_t plane_size = is_shared ? pitch : strides[0];
  const bool suits = (along_rows || strides[1] == 1) && pitch > 0 && plane_size > 0 &&
                     (pitch | plane_size | where->offset) % alignment == 0;
  // Rows that straddle sectors cost more than a copy, if they are read often enough.
  const bool is_read_often = work.lines(which == side::a ? side::b : side::a) >= 2048;
  if (!suits || (is_read_often && pitch % (2 * alignment) != 0)) return std::nullopt;
  return planes{.along_depth = along_rows == (which == side::a),
                .matrices = is_shared ? 1 : work.size.batches,
                .pitch = pitch,
                .plane_size = plane_size,
                .in_place = view->storage,
                .offset = where->offset};
}

planes emit_packing(const product& work, side which) {
  constexpr std::int64_t line_size = 64;
  constexpr std::int64_t group_size = 256;
  const lanes form = work.coalesced(which);
  const std::int64_t majors = form.along_depth ? work.lines(which) : work.size.depth;
  const std::int64_t minors = form.along_depth ? work.size.depth : work.lines(which);
  const std::optional<layout> where = as_matrices(work, which, layout_of(work.operand(which)));
  const std::int64_t matrices = where && where->strides[0] == 0 ? 1 : work.size.batches;
  const std::int64_t pitch = round_up(minors, line_size);
  const int slot = work.out.scratch(dtype::f16, matrices * parts_of(work.type) * majors * pitch);

  product_writer kernel(work, "matmul_pack");
  include_parts(kernel, work);
  kernel.load("load", which, form);
  kernel.define("WIDTH", form.width);
  kernel.define("ALONG_DEPTH", form.along_depth ? 1 : 0);
  kernel.size("matrices", matrices);
  kernel.size("majors", majors);
  kernel.size("minors", minors);
  kernel.size("pitch", pitch);
  kernel.pointer("packed", slot, true);
  kernel.launch(pack_cl, ceil_div(matrices * majors * minors / form.width, group_size), group_size);
  return {form.along_depth, matrices, pitch, majors * pitch, nullptr, slot};
}

void add_planes(product_writer& kernel, side which, const planes& source) {
  const auto named = [&](std::string_view suffix) {
    return fmt::format("{:c}_{}", static_cast<char>(which), suffix);
  };
  if (source.in_place != nullptr) {
    kernel.pointer(named("array"), *source.in_place);
  } else {
    kernel.pointer(named("array"), source.slot, false);
  }
  kernel.size(named("offset"), source.offset);
  kernel.size(named("matrices"), source.matrices);
  kernel.size(named("pitch"), source.pitch);
  kernel.size(named("plane_size"), source.plane_size);
  kernel.define(named("start"), fmt::format("({} + {})", named("array"), named("offset")));
  kernel.define_operand(which, source.along_depth);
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
  constexpr std::int64_t ring_bytes = 192L * 1024;
  constexpr std::int64_t most_stages = 8;
  constexpr std::int64_t words_per_group = 64;  // Two descriptions of tensors.
  const auto planes_of = [&](side which) {
    const std::optional<planes> in_place = planes_in_place(work, which);
    return in_place ? *in_place : emit_packing(work, which);
  };
  const planes a = planes_of(side::a);
  const planes b = planes_of(side::b);
  const tiling& tile = work.tile;
  const std::int64_t stage_bytes =
      2L * parts_of(work.type) * (tile.rows + tile.columns) * tile.depth;
  const std::int64_t groups =
      std::min<std::int64_t>(tile.tiles(work.size) * work.slices, work.out.device().compute_units);

  product_writer kernel(work, "matmul_pipeline");
  add_planes(kernel, side::a, a);
  add_planes(kernel, side::b, b);
  define_sum_registers(kernel, tile.columns);
  kernel.define("STAGES", std::min(ring_bytes / stage_bytes, most_stages));
  kernel.pointer("tensors", work.out.scratch(dtype::u32, groups * words_per_group), true);
  include_units(kernel, work);
  include_patches(kernel, work);
  kernel.include(async_cl);
  kernel.include_for_each_side(pipeline_operand_cl);
  kernel.launch(pipeline_cl, groups, tile.group_size());
}

}  // namespace claret::detail
