#include "array/indexing/nonzero.hpp"

#include <algorithm>

#include "array/indexing/nonzero_list.cl.hpp"
#include "array/indexing/nonzero_mark.cl.hpp"
#include "array/indices.hpp"
#include "array/reduction/group_scan.cl.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "claret/sort.hpp"
#include "codegen/kernel_writer.hpp"
#include "codegen/reducer.hpp"
#include "runtime/fail.hpp"

namespace claret {
namespace detail {
namespace {

// The flags that a work-group takes: on a GPU, 32 for each work-item.
std::int64_t tile_for(const device_info& device) {
  if (!device.gpu_skeletons) return 8192;
  return 32 * std::min<std::int64_t>(device.local_memory > 16384 ? 256 : 128,
                                     device.max_work_group_size);
}

void launch_tiles(kernel_writer& kernel, const stage& out, std::string_view text,
                  std::int64_t tiles) {
  const std::int64_t tile = tile_for(out.device());
  kernel.define("TILE", tile);
  kernel.launch(text, grid::linear(tiles, out.device().gpu_skeletons ? tile / 32 : 1));
}

// From flags, the count of each tile, and second a bit for each flag.
class marking final : public skeleton {
 public:
  explicit marking(std::int64_t bytes) : bytes_(bytes) {}

  std::string_view name() const override { return "mark_nonzero"; }
  void add_to_key(std::vector<std::int64_t>& /*key*/) const override {}

  contract terms() const override {
    return {.operands = {front::anything}, .tail = true, .extra_results = {{dtype::u8, bytes_}}};
  }

  void emit(stage& out) const override {
    const node& flags = out.operand(0);
    kernel_writer kernel(out, "mark_nonzero");
    kernel.load_hook("load", flags, {{flags.size}}, dtype::u8);
    kernel.load_hook("load_eight", flags, {{flags.size}, 8}, dtype::u8);
    kernel.store_hook("store", {{out.anchor().size}});
    kernel.pointer("marks", out.result_slot(1), true);
    kernel.size("size", flags.size);
    kernel.define("team_reduce",
                  reducer(kernel.library(), operation_named("add"), dtype::i32).team_function());
    launch_tiles(kernel, out, nonzero_mark_cl, out.anchor().size);
  }

 private:
  std::int64_t bytes_;
};

// From the bits and the running total of the counts, the places.
class listing final : public skeleton {
 public:
  std::string_view name() const override { return "list_nonzero"; }
  void add_to_key(std::vector<std::int64_t>& /*key*/) const override {}

  contract terms() const override {
    return {.operands = {front::plain, front::plain}, .tail = true};
  }

  void emit(stage& out) const override {
    kernel_writer kernel(out, "list_nonzero");
    kernel.pointer("marks", out.operand(0));
    kernel.pointer("count_until", out.operand(1));
    kernel.store_hook("store", {{out.anchor().size}});
    kernel.define("COUNTS", "int");
    launch_tiles(kernel, out, std::string(group_scan_cl).append(nonzero_list_cl),
                 out.operand(1).size);
  }
};

}  // namespace

expr nonzero_places(const expr& a) {
  if (a.node()->traced) {
    fail(
        "inside compile or iterate, no shape can depend on the values, as that of nonzero or of a "
        "masked array does; use where");
  }
  const dtype type = index_type_for(a.size());
  if (a.size() == 0) return zeros({0}, type, a.device());
  const std::int64_t tile = tile_for(a.device().info());
  const std::int64_t tiles = ceil_div(a.size(), tile);
  const std::int64_t bytes = tiles * tile / 8;
  const node_ptr counts = make_anchor(std::make_shared<marking>(bytes),
                                      {astype(a, dtype::boolean).node()}, dtype::i64, {tiles});
  const auto [marks, count_until] =
      eval(expr(make_result(counts, 1, {bytes})), tiles == 1 ? expr(counts) : cumsum(expr(counts)));
  return expr(make_anchor(std::make_shared<listing>(), {marks.node(), count_until.node()}, type,
                          {count_until(-1).item<std::int64_t>()}));
}

}  // namespace detail

array flatnonzero(const expr& a) { return astype(detail::nonzero_places(a), dtype::i64); }

std::vector<array> nonzero(const expr& a) {
  if (a.ndim() == 0) detail::fail("nonzero: the shape () has no axes");
  const dtype unsigned_index = a.size() <= UINT32_MAX ? dtype::u32 : dtype::u64;  // Divides faster.
  std::vector<expr> coordinates(a.ndim(), astype(detail::nonzero_places(a), unsigned_index));
  for (int axis = a.ndim() - 1; axis > 0; --axis) {
    coordinates[axis - 1] = floor_divide(coordinates[axis], a.shape()[axis]);
    coordinates[axis] = coordinates[axis] - (coordinates[axis - 1] * a.shape()[axis]);
  }
  for (expr& coordinate : coordinates) coordinate = astype(coordinate, dtype::i64);
  return eval(std::move(coordinates));
}

}  // namespace claret
