#include "codegen/kernel_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/loops.cl.hpp"
#include "codegen/prelude.cl.hpp"

namespace claret::detail {
namespace {

position position_of(indexer& indices, const hook_form& form) {
  const int lane_axis = form.lane_axis < 0 ? form.extents.size() + form.lane_axis : form.lane_axis;
  position at;
  for (int axis = 0; axis < form.extents.size(); ++axis) {
    const std::string name = fmt::format("i{}", axis);
    const std::int64_t extent = form.extents[axis];
    const std::int64_t stride = form.extents.product(axis + 1);
    if (axis != lane_axis) {
      at.add(indices.variable({name, indices.index_type()}, extent), stride);
    } else {
      at.add(form.aligned ? indices.lanes_from(name, extent)
                          : indices.unaligned_lanes_from(name, extent),
             stride);
    }
  }
  if (form.aligned_overall) indices.assume_aligned(at);
  return at;
}

// A kernel's parameters, where pointers into `iterate`'s arena arrive as offsets.
struct entry_point {
  std::vector<std::string> declarations;
  std::vector<argument> arguments;
  std::string pointers;  // The statements that make pointers of those offsets.

  entry_point(const signature& parameters, const plan_draft& draft, bool can_use_arena)
      : declarations(parameters.declarations(true)), arguments(parameters.arguments()) {
    if (!can_use_arena || !draft.guard || draft.guard->arena < 0) return;
    const std::vector<std::string> names = parameters.names();
    for (std::size_t index = 0; index < names.size(); ++index) {
      argument& given = arguments[index];
      const bool is_captured = std::ranges::any_of(draft.table.input_of, [&](const auto& input) {
        return input.second == given.index && !input.first->traced;
      });
      if (given.from != argument::source::slot || given.image || is_captured) continue;
      pointers += fmt::format("{} = (__global void*)(arena + {}_offset); ", declarations[index],
                              names[index]);
      declarations[index] = fmt::format("const int {}_offset", names[index]);
      given = {argument::source::scalar, given.index, dtype::i32};
    }
    declarations.emplace_back("__global uchar* arena");
    arguments.push_back({argument::source::slot, draft.guard->arena});
  }
};

}  // namespace

kernel_writer::kernel_writer(stage& out, std::string name)
    : out_(out),
      name_(std::move(name)),
      library_(out.device()),
      parameters_(out.draft(), library_),
      once_(out, library_, parameters_),
      totals_(parts()) {}

void kernel_writer::define(std::string_view name, std::string_view text) {
  definitions_ += fmt::format("#define {} {}\n", name, text);
}

void kernel_writer::pointer(std::string_view name, const node& stored) {
  define(name, out_.is_loaded(stored) ? parameters_.address_of(stored)
                                      : parameters_.pointer(out_.slot_of(stored), false));
}

void kernel_writer::pointer(std::string_view name, int slot, bool writable) {
  define(name, parameters_.pointer(slot, writable));
}

void kernel_writer::hook(std::string_view name, const hook_form& form,
                         const std::vector<value>& extra, const hook_body& body) {
  std::vector<std::string> names;
  std::string declarations;
  for (int axis = 0; axis < form.extents.size(); ++axis) {
    names.push_back(fmt::format("i{}", axis));
    declarations += ", const index_t " + names.back();
  }
  for (const value& parameter : extra) {
    names.push_back(parameter.text);
    declarations += fmt::format(", const {} {}", library_.type(parameter.type, parameter.width),
                                parameter.text);
  }
  scope function(parts(), form.width);
  const std::optional<value> result = body(function, position_of(function.indices(), form));
  if (result) function.code().add(fmt::format("return {};", result->text));
  hooks_ += fmt::format("INLINE {} {}_hook(CONTEXT_PARAMETERS{}) {{\n{}}}\n",
                        result ? library_.type(result->type, result->width) : "void", name,
                        declarations, function.code().text());
  define(
      fmt::format("{}({})", name, fmt::join(names, ", ")),
      fmt::format("{}_hook(CONTEXT{}{})", name, names.empty() ? "" : ", ", fmt::join(names, ", ")));
}

void kernel_writer::load_hook(std::string_view name, const node& operand, const hook_form& form,
                              std::optional<dtype> as) {
  hook(name, form, {}, [&](scope& body, const position& at) {
    return library_.cast(body.evaluate_lanes(operand, at), as.value_or(operand.type));
  });
}

void kernel_writer::store_hook(std::string_view name, const hook_form& form, std::size_t anchor) {
  const std::vector<const node*>& anchors = out_.anchors();
  const node* const own = anchor < anchors.size() ? anchors[anchor] : nullptr;
  const node* const next = anchor + 1 < anchors.size() ? anchors[anchor + 1] : nullptr;
  const std::vector<member>& members = out_.group().members;
  const auto first =
      own != nullptr ? std::ranges::find(members, own, &member::value) : members.begin();
  const auto last = std::ranges::find(members, next, &member::value);

  std::vector<value> extra;
  if (own != nullptr) extra.push_back({"result", own->type, form.width});
  hook(name, form, extra, [&](scope& body, const position& at) {
    if (own != nullptr) body.give(*own, extra.front());
    std::vector<const member*> tail;
    for (const member& part : std::ranges::subrange(first, last)) {
      if (part.role == role::total) totals_.add(body, *part.value, at);
      if (part.spans_result()) tail.push_back(&part);
    }
    std::optional<value> passed_on;
    if (next != nullptr) passed_on = body.evaluate_lanes(next->input(), at);
    body.store_members(tail, at);
    return passed_on;
  });
}

void kernel_writer::prefetch_hook(std::string_view name) {
  std::string prefetches;
  for (const member& part : out_.group().members) {
    if (part.stored && part.spans_result())
      prefetches +=
          fmt::format(", PREFETCH({} + (at))", parameters_.pointer(out_.slot_of(part), true));
  }
  define(fmt::format("{}(at)", name), fmt::format("((void)0{})", prefetches));
}

std::string kernel_writer::header(const grid& range) const {
  const device_info& device = out_.device();
  std::string text = library_.uses_f64() ? f64_pragma(device) : "";
  const auto [x, y, z] = range.group_size;
  text += fmt::format(
      "typedef {0} index_t;\n#define GROUP_X {1}\n#define GROUP_Y {2}\n#define GROUP_SIZE {4}\n"
      "#define KERNEL __kernel {8}__attribute__((reqd_work_group_size({1}, {2}, {3}))) \\\n"
      "  void {5}(KERNEL_PARAMETERS)\n#define CONTEXT_PARAMETERS {6}, state_t* state\n"
      "#define CONTEXT {7}, state\n",
      out_.draft().wide_indices ? "long" : "int", x, y, z, x * y * z, name_,
      fmt::join(parameters_.declarations(false), ", "), fmt::join(parameters_.names(), ", "),
      // With one work-item there is nothing to vectorise across, and Intel's attempt can crash.
      device.gpu_skeletons ? "" : "__attribute__((vec_type_hint(float4))) ");
  return text.append(loops_cl).append(prelude_cl);
}

void kernel_writer::launch(std::string_view skeleton_text, const grid& range) {
  if (out_.claim_scalars()) once_.store_scalars();
  const std::string end = totals_.finish(range.groups[0] * range.groups[1] * range.groups[2]);
  std::string generated = once_.begin() + hooks_ + end;
  if (prefers_sharing_) parameters_.separate_sizes(generated);

  entry_point entry(parameters_, out_.draft(), skeleton_text.contains("BEGIN()"));
  define("KERNEL_PARAMETERS", fmt::format("{}", fmt::join(entry.declarations, ", ")));
  define("MAKE_POINTERS", entry.pointers);

  step made{.name = name_, .source = {}, .range = {}, .arguments = std::move(entry.arguments)};
  made.source.text = fmt::format("{}\n{}\n{}{}\n{}\n{}", header(range), library_.source(),
                                 once_.state_type(), generated, definitions_, skeleton_text);
  made.source.options = own_build_options(out_.device());
  made.guarded = out_.draft().guard.has_value();
  for (cl_uint axis = 0; axis < 3; ++axis) {
    made.range.local[axis] = range.group_size[axis];
    made.range.global[axis] = range.groups[axis] * range.group_size[axis];
    if (made.range.global[axis] > 1) made.range.dimensions = axis + 1;
  }
  out_.add(std::move(made));
}

}  // namespace claret::detail
