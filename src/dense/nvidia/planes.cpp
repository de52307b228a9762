#include "dense/nvidia/planes.hpp"

#include <fmt/core.h>

#include "dense/nvidia/pack.cl.hpp"
#include "dense/nvidia/pack_operand.cl.hpp"
#include "dense/nvidia/parts.cl.hpp"
#include "dense/nvidia/parts64.cl.hpp"

namespace claret::detail {
namespace {

constexpr std::int64_t group_size = 256;

std::string named(side which, std::string_view suffix) {
  return fmt::format("{:c}_{}", static_cast<char>(which), suffix);
}

// The operand's layout as a stack of matrices, if strides can express that.
std::optional<layout> as_matrices(const product& work, side which, const layout& where) {
  return where.reshaped(work.extents(which));
}

std::optional<planes> planes_in_place(const product& work, side which) {
  const std::int64_t alignment = per_access(work.type);
  const std::optional<memory_view> view = work.out.in_memory(work.operand(which));
  if (parts_of(work.type) > 1 || work.cell > 1 || !view || view->alignment < alignment)
    return std::nullopt;
  const std::optional<layout> where = as_matrices(work, which, view->where);
  if (!where) return std::nullopt;
  const dims& strides = where->strides;
  const bool along_rows = strides[2] == 1;
  const std::int64_t pitch = strides[along_rows ? 1 : 2];
  const bool is_shared = work.size.batches == 1 || strides[0] == 0;
  const std::int64_t plane_size = is_shared ? pitch : strides[0];
  const bool suits = (along_rows || strides[1] == 1) && pitch > 0 && plane_size > 0 &&
                     (pitch | plane_size | where->offset) % alignment == 0;
  // Rows that straddle sectors cost more than a copy in B, the larger part of a stage, if they are
  // read often enough.
  const bool straddles = work.type == dtype::f16 && pitch % (2 * alignment) != 0;
  if (!suits || (straddles && which == side::b && work.size.rows >= 2048)) return std::nullopt;
  return planes{.along_depth = along_rows == (which == side::a),
                .matrices = is_shared ? 1 : work.size.batches,
                .pitch = pitch,
                .plane_size = plane_size,
                .in_place = view->storage,
                .offset = where->offset};
}

// Adds an operand to the kernel that packs, and its work-groups to `groups`.
planes add_packing(product_writer& kernel, const product& work, side which, std::int64_t& groups) {
  constexpr std::int64_t line_size = 64;
  const dtype part = work.type == dtype::f64 ? dtype::f64 : dtype::f16;
  const lanes form = work.coalesced(which);
  const std::int64_t run = per_access(work.type);
  const std::int64_t majors = form.along_depth ? work.lines(which) : work.size.depth;
  const std::int64_t minors = form.along_depth ? work.size.depth : work.lines(which);
  const std::optional<layout> where = as_matrices(work, which, layout_of(work.operand(which)));
  const std::int64_t matrices = where && where->strides[0] == 0 ? 1 : work.size.batches;
  const std::int64_t pitch = round_up(minors, line_size);
  const int slot = work.out.scratch(part, matrices * parts_of(work.type) * majors * pitch);
  const std::int64_t own_groups = ceil_div(matrices * majors * ceil_div(minors, run), group_size);
  groups += own_groups;

  kernel.load_operand(which, form);
  kernel.define(named(which, "RUN"), run);
  kernel.size(named(which, "groups"), own_groups);
  kernel.size(named(which, "matrices"), matrices);
  kernel.size(named(which, "pitch"), pitch);
  kernel.pointer(named(which, "packed"), slot, true);
  kernel.include_for(which, pack_operand_cl);
  return {form.along_depth, matrices, pitch, majors * pitch, nullptr, slot};
}

}  // namespace

std::array<planes, 2> emit_planes(const product& work) {
  product_writer kernel(work, "matmul_pack");
  include_parts(kernel, work);
  std::int64_t groups = 0;
  const auto planes_of = [&](side which) {
    const std::optional<planes> in_place = planes_in_place(work, which);
    return in_place ? *in_place : add_packing(kernel, work, which, groups);
  };
  const std::array both{planes_of(side::a), planes_of(side::b)};
  if (groups > 0) kernel.launch(pack_cl, groups, group_size);
  return both;
}

void add_planes(product_writer& kernel, side which, const planes& source) {
  if (source.in_place != nullptr) {
    kernel.pointer(named(which, "array"), *source.in_place);
  } else {
    kernel.pointer(named(which, "array"), source.slot, false);
  }
  kernel.size(named(which, "offset"), source.offset);
  kernel.size(named(which, "matrices"), source.matrices);
  kernel.size(named(which, "pitch"), source.pitch);
  kernel.size(named(which, "plane_size"), source.plane_size);
  kernel.define(named(which, "start"),
                fmt::format("({} + {})", named(which, "array"), named(which, "offset")));
  kernel.define_operand(which, source.along_depth);
}

void include_parts(product_writer& kernel, const product& work) {
  kernel.define("PARTS", parts_of(work.type));
  kernel.include(work.type == dtype::f64 ? parts64_cl : parts_cl);
}

}  // namespace claret::detail
