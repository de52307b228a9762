#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "array/reduction/along_axis.hpp"
#include "array/reduction/rows_cpu.cl.hpp"
#include "array/reduction/rows_gpu.cl.hpp"

namespace claret::detail {
namespace {

std::vector<const member*> stored_members(const stage& out, auto is_wanted) {
  std::vector<const member*> found;
  for (const member& part : out.group().members) {
    if (part.stored && std::invoke(is_wanted, part)) found.push_back(&part);
  }
  return found;
}

bool is_swept(const member& part) { return part.role == role::sweep; }

reducer reducer_of(kernel_writer& kernel, const node& anchor) {
  return {kernel.library(), dynamic_cast<const along_axis&>(*anchor.anchor).op(), anchor.type};
}

// Rows that fill no vector are visited as elements, one in each lane, with their passes written
// out.
void emit_short_rows(stage& out, const axis_split& split) {
  const auto write_hook = [&](kernel_writer& kernel, std::string_view name, const hook_form& form) {
    kernel.hook(name, form, {}, [&](scope& body, const position& row) {
      const auto at = [&](std::int64_t column) {
        return position{{}, column}.add(row, split.length);
      };
      for (const node* anchor : out.anchors()) {
        value result = body.evaluate_lanes(anchor->input(), at(0));
        for (std::int64_t column = 1; column < split.length; ++column) {
          const value term = body.evaluate_lanes(anchor->input(), at(column));
          result = body.code().bind(reducer_of(kernel, *anchor).combine(result, term));
        }
        body.give(*anchor, result);
      }
      for (std::int64_t column = 0; column < split.length; ++column)
        body.store_members(stored_members(out, is_swept), at(column));
      body.store_members(stored_members(out, &member::spans_result), row);
      return std::nullopt;
    });
  };
  emit_visits(out, "reduce_rows", split.outer, write_hook);
}

// The hooks of a chain of reductions over the same rows. Each reduction is one pass over a row,
// and the passes after it, the sweep and the tail can all read its result.
class row_hooks {
 public:
  row_hooks(kernel_writer& kernel, stage& out, const axis_split& split, int width)
      : kernel_(kernel), out_(out), split_(split), width_(width) {}

  void write() {
    std::string passes;
    for (const node* anchor : out_.anchors()) {
      passes += fmt::format("PASS({}); ", results_.size());
      write_pass(*anchor);
    }
    kernel_.define("PASSES", passes);
    const auto swept = stored_members(out_, is_swept);
    kernel_.define("HAS_SWEEP", swept.empty() ? 0 : 1);
    element_hooks("sweep", {},
                  [&](scope& body, const position& at) { body.store_members(swept, at); });
    hook("tail", {{split_.outer * split_.parts()}}, {}, [&](scope& body, const position& at) {
      body.store_members(stored_members(out_, &member::spans_result), at);
    });
  }

 private:
  using writer = std::function<void(scope&, const position&)>;

  void hook(const std::string& name, const hook_form& form, const std::vector<value>& extra,
            const writer& write_body) {
    kernel_.hook(name, form, extra, [&](scope& body, const position& at) {
      for (const auto& [anchor, result] : results_) body.give(*anchor, result);
      write_body(body, at);
      return std::nullopt;
    });
  }

  // On a GPU the width divides the rows, so only a CPU has single elements left over.
  void element_hooks(const std::string& name, const std::vector<value>& extra,
                     const writer& write_body) {
    hook("vector_" + name, {{split_.outer, split_.length}, width_}, extra, write_body);
    if (!out_.device().gpu_skeletons)
      hook("single_" + name, {{split_.outer, split_.length}}, extra, write_body);
  }

  void write_pass(const node& anchor) {
    const reducer reduce = reducer_of(kernel_, anchor);
    accumulator sum(kernel_.once(), reduce, out_.device().gpu_skeletons);
    const value result = kernel_.once().field(reduce.identity());
    const std::size_t pass = results_.size();
    element_hooks(fmt::format("term{}", pass), {{"exists", dtype::boolean}},
                  [&](scope& body, const position& at) {
                    sum.add(body.code(), body.evaluate_lanes(anchor.input(), at), "exists");
                  });
    hook(fmt::format("settle{}", pass), {}, {},
         [&](scope& body, const position&) { sum.settle(body.code()); });
    hook(fmt::format("finish{}", pass), {}, {{"team", dtype::u32}},
         [&](scope& body, const position&) {
           body.code().add(
               fmt::format("{} = {};", result.text, sum.over_team(body.code(), "team").text));
           sum.reset(body.code());
         });
    results_.emplace_back(&anchor, result);
  }

  kernel_writer& kernel_;
  stage& out_;
  axis_split split_;
  int width_;
  std::vector<std::pair<const node*, value>> results_;
};

class row_reduction final : public along_axis {
 public:
  using along_axis::along_axis;

  std::string_view name() const override { return "reduce_rows"; }

  contract terms() const override {
    if (split_.parts() > 1) return {.operands = {front::anything}, .tail = true};
    return {.operands = {front::anything},
            .tail = true,
            .sweeps = true,
            .row_length = split_.length,
            .chain = {split_.outer, split_.length}};
  }

  void emit(stage& out) const override {
    const bool on_gpu = out.device().gpu_skeletons;
    if (!on_gpu && split_.length < 8 && split_.outer >= 256) return emit_short_rows(out, split_);
    kernel_writer kernel(out, "reduce_rows");
    const int width = on_gpu ? static_cast<int>(std::gcd(split_.length, out.natural_width()))
                             : width_within(split_.length, out);
    row_hooks(kernel, out, split_, width).write();
    kernel.define("WIDTH", width);
    add_sizes(kernel);
    const std::int64_t tasks = split_.outer * split_.parts();
    if (on_gpu) {
      // The largest team has 64 registers for each member, and most can hold a row between passes.
      constexpr std::int64_t largest = 1024;
      const bool holds_more = out.anchors().size() > 1 && itemsize(out.anchor().type) == 4 &&
                              out.device().max_work_group_size >= largest;
      kernel.define("ONE_CHUNK", split_.parts() == 1 ? 1 : 0);
      kernel.launch(rows_gpu_cl,
                    form_teams(kernel, out.device(), split_, width, largest, holds_more ? 52 : 32));
    } else {
      kernel.launch(rows_cpu_cl,
                    share_among_threads(kernel, out.device(), tasks, out.operand(0).size));
    }
  }
};

}  // namespace

node_ptr make_row_reduction(const operation& op, node_ptr source, const axis_split& split,
                            const dims& shape) {
  const dtype type = source->type;
  return make_anchor(std::make_shared<row_reduction>(op, split), {std::move(source)}, type, shape);
}

}  // namespace claret::detail
