#include "array/indexing/scatter.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <numeric>

#include "array/indexing/scatter_cpu.cl.hpp"
#include "array/indexing/scatter_gpu.cl.hpp"
#include "array/indexing/scatter_last_gpu.cl.hpp"
#include "array/indexing/scatter_vectors.cl.hpp"
#include "array/sorting/key_sort.hpp"
#include "graph/elementwise.hpp"
#include "plan/map.hpp"

namespace claret::detail {
namespace {

// Operand 0 is the array, which it changes in place where it can. Operand 1 has the new values.
class partial_write : public skeleton {
 public:
  explicit partial_write(const scatter_target& target) : target_(target) {}

  void add_to_key(std::vector<std::int64_t>& key) const override {
    const layout& where = target_.where;
    key.insert(key.end(), {where.shape.size(), where.offset, target_.outer, target_.rows});
    key.append_range(where.shape);
    key.append_range(where.strides);
  }

 protected:
  scatter_target target_;
};

// Replaces a view, or with a third operand the one row of it that a device scalar names.
class slice_update final : public partial_write {
 public:
  slice_update(const scatter_target& target, bool has_row)
      : partial_write(target), has_row_(has_row) {}

  std::string_view name() const override { return "update"; }

  contract terms() const override {
    contract made{.operands = {front::plain, front::anything}, .overwrites = {0}};
    if (has_row_) made.operands.push_back(front::anything);
    return made;
  }

  void emit(stage& out) const override {
    emit_visits(out, "update", out.operand(1).size,
                [&](kernel_writer& kernel, std::string_view name, const hook_form& form) {
                  kernel.hook(name, form, {}, [&](scope& body, const position& at) {
                    const position place = has_row_ ? within_row(kernel, out, body, at) : at;
                    const value lanes = body.evaluate_lanes(out.operand(1), at);
                    body.store(out.result_slot(), lanes,
                               body.indices().through(target_.where, place));
                    return std::nullopt;
                  });
                });
  }

 private:
  position within_row(kernel_writer& kernel, const stage& out, scope& body,
                      const position& at) const {
    indexer& indices = body.indices();
    const value row = body.code().bind(
        kernel.library().cast(body.evaluate(out.operand(2), {}), indices.index_type()));
    body.code().add(
        fmt::format("if ({} == {}) return;", row.text, indices.index({{}, target_.rows}).text));
    auto [outer, inner] = indices.divide(at, out.operand(1).size, target_.inner);
    return inner.add(indices.variable(row, target_.rows), target_.inner)
        .add(outer, target_.rows * target_.inner);
  }

  bool has_row_;
};

// How entries for the same row are kept apart.
enum class method : std::uint8_t { in_order, claiming, sorted };

// Operand 2 has the rows. If they are sorted, operand 3 tells where each came from.
class scatter final : public partial_write {
 public:
  scatter(const scatter_target& target, writing how, method way)
      : partial_write(target), how_(how), way_(way) {}

  std::string_view name() const override {
    return how_ == writing::add ? "scatter_add" : "scatter";
  }

  contract terms() const override {
    contract made{.operands = {front::plain, front::anything}, .overwrites = {0}};
    made.operands.resize(way_ == method::sorted ? 4 : 3,
                         way_ == method::claiming ? front::anything : front::plain);
    return made;
  }

  void emit(stage& out) const override {
    if (way_ == method::sorted) return emit_sorted(out);
    if (way_ == method::claiming) return emit_claiming(out);
    constexpr std::int64_t long_row = 16;  // For shorter ones, reading the indices is the work.
    const std::int64_t work = out.operand(1).size;
    const std::int64_t threads =
        std::min<std::int64_t>(cpu_threads_for(out.device(), work), out.device().compute_units);
    const std::int64_t ranges = target_.inner < long_row ? 1 : ceil_div(threads, target_.outer);
    kernel_writer kernel(out, std::string(name()));
    prepare(kernel, out);
    kernel.define("ONE_VECTOR", target_.inner == width(out) ? 1 : 0);
    constexpr std::int64_t most_cached = 1 << 22;
    const bool misses = target_.inner < long_row && target_.rows * target_.inner > most_cached;
    kernel.define("MISSES_CACHE", misses ? 1 : 0);
    kernel.size("ranges", ranges);
    kernel.size("range", ceil_div(target_.rows, ranges));
    kernel.launch(scatter_cpu_cl,
                  share_among_threads(kernel, out.device(), target_.outer * ranges, work));
  }

 private:
  static constexpr std::int64_t block = 32;

  // Lanes lie side by side in the array.
  int width(const stage& out) const {
    const layout runs = target_.where.collapsed();
    if (runs.shape.empty() || runs.strides.back() != 1) return 1;
    return static_cast<int>(
        std::gcd(std::gcd(target_.inner, runs.shape.back()), out.natural_width()));
  }

  // `read_NAME(o, k, i)` and `write_NAME(o, k, i, lanes)` for `[outer][count][inner]` in a slot.
  void access_hooks(kernel_writer& kernel, const stage& out, const std::string& name, int slot,
                    const layout& where, std::int64_t count) const {
    const hook_form form{{target_.outer, count, target_.inner}, width(out)};
    const value lanes{"lanes", out.anchor().type, form.width};
    kernel.pointer(name, slot, true);
    kernel.hook("write_" + name, form, {lanes}, [&](scope& body, const position& at) {
      body.store(slot, lanes, body.indices().through(where, at));
      return std::nullopt;
    });
    kernel.hook("read_" + name + "_from", form, {}, [&](scope& body, const position& at) {
      const lane_address start = body.indices().locate(body.indices().through(where, at));
      return kernel.library().lane(start.index, 0);
    });
    const std::string address = fmt::format("{0} + read_{0}_from(o, k, i)", name);
    kernel.define(fmt::format("read_{}(o, k, i)", name),
                  kernel.library().load(address, lanes.type, lanes.width, false).text);
  }

  void prepare(kernel_writer& kernel, const stage& out) const {
    const std::int64_t count = out.operand(2).size;
    const dtype type = out.anchor().type;
    kernel.load_hook("load", out.operand(1), {{target_.outer, count, target_.inner}, width(out)});
    access_hooks(kernel, out, "target", out.result_slot(), target_.where, target_.rows);
    if (way_ != method::claiming) kernel.pointer("row_of", out.operand(2));
    kernel.define("lanes_t", kernel.library().type(type, width(out)));
    kernel.define("ADD", kernel.library().function("add", type, width(out)));
    kernel.define("ADDS", how_ == writing::add ? 1 : 0);
    kernel.define("WIDTH", width(out));
    kernel.size("count", count);
    kernel.size("rows", target_.rows);
    kernel.size("inner", target_.inner);
  }

  // The work-items of a GPU that share a row.
  std::int64_t across(const stage& out) const { return ceil_div(target_.inner / width(out), 4); }

  void launch_tasks(kernel_writer& kernel, const stage& out, std::string_view text,
                    std::int64_t tasks) const {
    const std::int64_t group_size = std::min<std::int64_t>(256, out.device().max_work_group_size);
    kernel.size("tasks", tasks);
    kernel.size("across", across(out));
    kernel.define("SPREAD", ceil_div(target_.inner / width(out), across(out)));
    kernel.launch(std::string(scatter_vectors_cl).append(text),
                  grid::linear(ceil_div(tasks, group_size), group_size));
  }

  void emit_claiming(stage& out) const {
    const int claims = out.scratch(dtype::i32, target_.rows);
    const std::array tasks{target_.rows, out.operand(2).size,
                           target_.outer * target_.rows * across(out)};
    for (const int phase : {0, 1, 2}) {
      kernel_writer kernel(out, std::string(name()));
      prepare(kernel, out);
      kernel.load_hook("row_at", out.operand(2), {{out.operand(2).size}});
      kernel.pointer("claims", claims, true);
      kernel.define("PHASE", phase);
      launch_tasks(kernel, out, scatter_last_gpu_cl, tasks[phase]);
    }
  }

  // A launch for each level of partial sums, and the last one, with a step of 1, for the array.
  void emit_sorted(stage& out) const {
    const std::int64_t count = out.operand(2).size;
    const dims partials{target_.outer, ceil_div(count, block), target_.inner};
    const int slot = out.scratch(out.anchor().type, how_ == writing::add ? partials.product() : 1);
    const auto launch = [&](std::int64_t step) {
      const std::int64_t tasks = target_.outer * ceil_div(count, step) * across(out);
      kernel_writer kernel(out, std::string(name()));
      prepare(kernel, out);
      access_hooks(kernel, out, "partials", slot, layout::row_major(partials), partials[1]);
      kernel.pointer("origin_of", out.operand(3));
      kernel.define("BLOCK", block);
      kernel.size("spacing", step);
      launch_tasks(kernel, out, scatter_gpu_cl, tasks);
    };
    for (std::int64_t step = block; how_ == writing::add && step < count; step *= block)
      launch(step);
    launch(1);
  }

  writing how_;
  method way_;
};

node_ptr make_write(std::shared_ptr<const skeleton> writer, std::vector<node_ptr> operands) {
  const node_ptr base = operands.front();
  return make_anchor(std::move(writer), std::move(operands), base->type, base->shape);
}

}  // namespace

node_ptr make_slice_update(node_ptr base, const layout& where, node_ptr values) {
  const scatter_target target{where, 1, 1, values->size};
  return make_write(std::make_shared<slice_update>(target, false),
                    {std::move(base), std::move(values)});
}

node_ptr make_scatter(node_ptr base, const scatter_target& target, node_ptr rows, node_ptr values,
                      writing how) {
  if (rows->size == 1 && how == writing::replace) {
    return make_write(std::make_shared<slice_update>(target, true),
                      {std::move(base), std::move(values), std::move(rows)});
  }
  // Claims visit all the rows, which pays where a good share of them is written.
  const std::int64_t count = rows->size;
  const bool can_claim = how == writing::replace && count <= INT32_MAX && target.rows <= 4 * count;
  if (const bool on_gpu = rows->device->info().gpu_skeletons; can_claim || !on_gpu) {
    return make_write(
        std::make_shared<scatter>(target, how, on_gpu ? method::claiming : method::in_order),
        {std::move(base), std::move(values), std::move(rows)});
  }
  const int bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(target.rows)));
  auto [keys, order] =
      make_key_sort(make_cast(std::move(rows), bits <= 32 ? dtype::u32 : dtype::u64),
                    {.bits = bits, .keep = count, .with_order = true});
  return make_write(std::make_shared<scatter>(target, how, method::sorted),
                    {std::move(base), std::move(values), std::move(keys), std::move(order)});
}

}  // namespace claret::detail
