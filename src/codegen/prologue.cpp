#include "codegen/prologue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/reducer.hpp"

namespace claret::detail {

prologue::prologue(stage& out, function_library& library, signature& parameters)
    : kernel_{out, library, parameters, *this}, body_(kernel_, 1) {}

bool prologue::depends_on_anchor(const node& source) {
  if (kernel_.out.is_loaded(source)) return false;
  if (source.kind == node_kind::anchor) return true;
  if (const auto found = depends_on_anchor_.find(&source); found != depends_on_anchor_.end()) {
    return found->second;
  }
  const bool depends = std::ranges::any_of(
      source.inputs, [&](const node_ptr& input) { return depends_on_anchor(*input); });
  return depends_on_anchor_[&source] = depends;
}

bool prologue::takes(const node& source, const scope& asking) {
  return source.size == 1 && &asking != &body_ && !depends_on_anchor(source);
}

value prologue::new_field(dtype type, int width) {
  const int number = field_count_++;
  fields_ += fmt::format("  {} kept{};\n", kernel_.library.type(type, width), number);
  return {fmt::format("state->kept{}", number), type, width};
}

value prologue::field(const value& initial) {
  value made = new_field(initial.type, initial.width);
  body_.code().add(fmt::format("{} = {};", made.text, initial.text));
  return made;
}

value prologue::hoist(const node& source) {
  if (const auto found = hoisted_.find(&source); found != hoisted_.end()) return found->second;
  return hoisted_[&source] = field(body_.evaluate(source, {}));
}

value prologue::fold(const node& partials) {
  const reducer folding(kernel_.library, *partials.op, partials.type);
  const slot_table& table = kernel_.out.draft().table;
  const std::string shared = fmt::format("folding{}", reading_.size());
  // Each fold starts at other work-items, so that they wait for memory at the same time.
  const std::string rank =
      fmt::format("(LOCAL_RANK + {} * FOLD_LANES) % GROUP_SIZE", reading_.size());
  const std::string count = fmt::format("partials{}", reading_.size());
  kernel_.parameters.named_size(count, table.slots[table.slot_of.at(&partials)].size);

  value folded = new_field(partials.type, 1);
  gathering_.push_back(
      fmt::format("__local {} {}[FOLD_LANES]", kernel_.library.type(partials.type), shared));
  gathering_.push_back(fmt::format("{}({}, {}, {}, {})", folding.gather_function(), shared,
                                   kernel_.parameters.address_of(partials), count, rank));
  finishing_.push_back(fmt::format("{}({}, {})", folding.finish_function(), shared, rank));
  reading_.push_back(fmt::format("{} = {}[0]", folded.text, shared));
  return folded;
}

void prologue::reserve_shared(std::size_t bytes) { shared_bytes_ = std::max(shared_bytes_, bytes); }

void prologue::store_scalars() {
  std::vector<const member*> scalars;
  for (const member& part : kernel_.out.group().members) {
    if (part.role != role::scalar || !part.stored) continue;
    scalars.push_back(&part);
    body_.evaluate(*part.value, {});
  }
  if (scalars.empty()) return;
  body_.code().open_block("if (IS_FIRST_WORK_ITEM)");
  body_.store_members(scalars, {});
  body_.code().close_block();
}

std::string prologue::state_type() const {
  return fmt::format("typedef struct {{\n  __local ulong2* shared;\n{}}} state_t;\n", fields_);
}

// The statement that reads the status of `iterate`, and the one that ends a surplus step. Folds go
// between them, so that their loads and this one wait for memory together.
std::vector<std::string> prologue::guard() {
  const std::optional<guard_slots>& slots = kernel_.out.draft().guard;
  if (!slots) return {};
  std::vector<std::string> lines{fmt::format("const long loop_status = *{}",
                                             kernel_.parameters.pointer(slots->before, false))};
  // Each buffer adds to the cost of a launch, so only the status's own kernel passes it on.
  const bool has_status = std::ranges::contains(kernel_.out.stored_slots(), slots->after);
  const std::string pass_on =
      has_status ? fmt::format("if (loop_status < 0 && IS_FIRST_WORK_ITEM) *{} = loop_status; ",
                               kernel_.parameters.pointer(slots->after, true))
                 : "";
  lines.push_back(pass_on + "if (loop_status < 0) return");
  return lines;
}

std::string prologue::begin() {
  const std::vector<std::string> guarding = guard();
  std::vector<std::string> lines{"MAKE_POINTERS state_t state_storage",
                                 "state_t* const state = &state_storage"};
  if (!guarding.empty()) lines.push_back(guarding.front());
  if (shared_bytes_ > 0) {
    lines.push_back(
        fmt::format("__local ulong2 team_memory[(GROUP_SIZE * {} + 15) / 16]", shared_bytes_));
    lines.emplace_back("state->shared = team_memory");
  }
  for (const std::vector<std::string>* phase : {&gathering_, &finishing_}) {
    lines.append_range(*phase);
    if (!phase->empty()) lines.emplace_back("BARRIER_IF(true)");
  }
  lines.append_range(reading_);
  if (!guarding.empty()) lines.push_back(guarding.back());
  lines.emplace_back("begin_hook(CONTEXT)");
  return fmt::format(
      "INLINE void begin_hook(CONTEXT_PARAMETERS) {{\n{}}}\n#define BEGIN() \\\n  {}\n",
      body_.code().text(), fmt::join(lines, "; \\\n  "));
}

}  // namespace claret::detail
