#include "dense/product.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "dense/access.hpp"
#include "dense/product.cl.hpp"
#include "runtime/text.hpp"

namespace claret::detail {
namespace {

// The terms of one tile are a run. Only a CPU's tiles are deeper than that may be.
tiling in_runs(tiling tile, bool in_half) {
  if (in_half && tile.method == method::blocks) tile.depth = std::min(tile.depth, half_run_length);
  return tile;
}

}  // namespace

product::product(stage& out, const product_size& given, const std::optional<tiling>& forced,
                 f16_arithmetic arithmetic)
    : out(out),
      given(given),
      cell(is_complex(out.anchor().type) ? 2 : 1),
      size{given.batches, given.rows, given.columns * cell, given.depth * cell},
      type(real_type(out.anchor().type)),
      sum(sum_type(type)),
      in_half(computes_in_half(arithmetic, type, out.device())),
      tile(in_runs(forced ? *forced : choose_tiling(out.draft().device, type, size), in_half)),
      depth_per_slice(slice_depth(out.device(), tile, size)),
      slices(ceil_div(size.depth, depth_per_slice)) {
  if (slices > 1) partial_sums = out.scratch(sum, slices * size.batches * size.rows * size.columns);
}

dims product::extents(side which) const {
  const auto [batches, rows, columns, depth] = given;
  return which == side::a ? dims{batches, rows, depth} : dims{batches, depth, columns};
}

bool product::runs_along_depth(side which) const {
  const bool is_a = which == side::a;
  const std::int64_t row_length = is_a ? given.depth : given.columns;
  if (row_length == 1) return !is_a;
  if ((is_a ? given.rows : given.depth) == 1) return is_a;
  const node& source = operand(which);
  return is_a == (memory_step(source, 1, &out) <= memory_step(source, row_length, &out));
}

lanes product::coalesced(side which) const {
  const bool along_depth = runs_along_depth(which);
  const bool along_rows = along_depth == (which == side::a);
  const std::int64_t row_length = which == side::a ? given.depth : given.columns;
  const node& source = operand(which);
  if (memory_step(source, along_rows ? 1 : row_length, &out) != 1) return {along_depth, 1};

  const bool has_cells = along_depth || which == side::b;
  const std::int64_t run = aligned_run(source, out) * (has_cells ? cell : 1);
  const std::int64_t extent = along_depth ? size.depth : lines(which);
  const std::int64_t most = per_access(is_inexact(type) ? type : sum);
  return {along_depth, static_cast<int>(std::gcd(std::gcd(run, extent), most))};
}

int product::store_width(int most) const {
  const std::int64_t widest = per_access(slices > 1 ? sum : type);
  return static_cast<int>(std::gcd(std::gcd(size.columns, widest), most));
}

product_writer::product_writer(const product& work, std::string name)
    : kernel_writer(work.out, std::move(name)), work_(work), text_(product_cl) {
  define("REAL", library().type(work.sum));
  if (work.out.device().gpu_skeletons) prefer_sharing();
  include_terms(library(), work.sum, work.in_half);
  define("TILE_DEPTH", work.tile.depth);
  define("ITEM_ROWS", work.tile.item_rows);
  define("ITEM_COLUMNS", work.tile.item_columns);
  size("batches", work.size.batches);
  size("rows", work.size.rows);
  size("columns", work.size.columns);
  size("depth", work.size.depth);
  size("slice_depth", work.depth_per_slice);
}

// The operand's own elements, complex or not, converted for summing.
void product_writer::hook_elements(std::string_view name, side which, lanes form) {
  const bool is_a = which == side::a;
  const std::string in_order = fmt::format("{}_in_order", name);
  const hook_form indices{work_.extents(which), form.width, form.along_depth == is_a ? 2 : 1};
  const node& source = work_.operand(which);
  load_hook(in_order, source, indices, work_.cell == 1 ? work_.sum : source.type);
  define(fmt::format("{}(batch, line, k)", name),
         fmt::format("{}(batch, {})", in_order, is_a ? "line, k" : "k, line"));
}

void product_writer::load_complex(std::string_view name, side which, lanes form) {
  const bool is_a = which == side::a;
  const bool has_cells = form.width > 1 && (form.along_depth || !is_a);
  const lanes elements{form.along_depth, has_cells ? form.width / 2 : form.width};
  hook_elements(fmt::format("{}_complex", name), which, elements);

  // The part of z that an odd or even k and line stand for.
  const auto part = [&](std::string_view k, std::string_view line) {
    return fmt::format("PART_OF_{:c}(z, {}, {})", static_cast<char>(which), k, line);
  };
  std::string body = fmt::format("result = {};", part("k", "line"));
  if (has_cells) {
    body = fmt::format("result.even = {}; result.odd = {};", part("k", "line"),
                       form.along_depth ? part("1", "line") : part("k", "1"));
  }
  text_ += fmt::format(
      "INLINE real{0} {1}_parts(CONTEXT_PARAMETERS, index_t batch, index_t line, index_t k) {{\n"
      "  const {2} z = {1}_complex(batch, line >> {3}, k >> 1);\n"
      "  real{0} result;\n  {4}\n  return result;\n}}\n",
      form.width, name, library().type(work_.operand(which).type, elements.width), is_a ? 0 : 1,
      body);
  define(fmt::format("{}(batch, line, k)", name),
         fmt::format("{}_parts(CONTEXT, batch, line, k)", name));
}

void product_writer::load(std::string_view name, side which, lanes form) {
  work_.cell == 1 ? hook_elements(name, which, form) : load_complex(name, which, form);
}

void product_writer::define_operand(side which, bool along_depth) {
  const std::string letter(1, static_cast<char>(which));
  define(letter + "_ALONG_DEPTH", along_depth ? 1 : 0);
  define(letter + "_LINES", which == side::a ? work_.tile.rows : work_.tile.columns);
  define(letter + "_EXTENT", which == side::a ? "rows" : "columns");
}

void product_writer::load_operand(side which, lanes form) {
  const std::string letter(1, static_cast<char>(which));
  define_operand(which, form.along_depth);
  define(letter + "_WIDTH", form.width);
  load("load_" + letter, which, form);
}

void product_writer::store_result(std::string_view name, int width, dtype given) {
  const auto [batches, rows, columns, depth] = work_.given;
  const dtype type = work_.out.anchor().type;
  const int elements = width / work_.cell;
  store_hook(fmt::format("{}_elements", name), {{batches, rows, columns}, elements});
  const std::string result = work_.cell == 1 ? library().cast({"(sums)", given, width}, type).text
                                             : fmt::format("make_{}((sums).even, (sums).odd)",
                                                           library().type(type, elements));
  define(fmt::format("{}(plane, row, column, sums)", name),
         fmt::format("{}_elements(plane, row, (column) >> {}, {})", name, work_.cell - 1, result));
}

void product_writer::store(std::string_view name, int width) {
  if (work_.slices == 1) return store_result(name, width, work_.sum);
  const std::string target = fmt::format("{}_target", name);
  pointer(target, work_.partial_sums, true);
  std::string statement =
      library().store(target + " + ((plane) * rows + (row)) * columns + (column)",
                      {"(sums)", work_.sum, width}, work_.size.columns % width == 0);
  statement.pop_back();  // The caller writes the semicolon.
  define(fmt::format("{}(plane, row, column, sums)", name), statement);
}

void product_writer::include_for(side which, std::string_view text) {
  text_ += replace_all(text, "SIDE", which == side::a ? "A" : "B");
}

void product_writer::include_for_each_side(std::string_view text) {
  for (const side which : {side::a, side::b}) include_for(which, text);
}

void product_writer::launch(std::string_view skeleton_text, std::int64_t groups,
                            std::int64_t group_size) {
  kernel_writer::launch(text_.append(skeleton_text), grid::linear(groups, group_size));
}

}  // namespace claret::detail
