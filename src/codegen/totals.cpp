#include "codegen/totals.hpp"

#include <fmt/core.h>

#include "codegen/prologue.hpp"
#include "codegen/reducer.hpp"

namespace claret::detail {

void totals::add(scope& hook, const node& partials, const position& at) {
  const reducer reduce(kernel_.library, *partials.op, partials.type);
  value term = hook.evaluate_lanes(partials.input(), at);
  // A GPU is short of registers, and a CPU is slow to combine the lanes of one.
  if (kernel_.out.device().gpu_skeletons) term = reduce.fold_lanes(term);

  const auto [entry, is_new] = by_width_[&partials].try_emplace(term.width);
  accumulator& sum = entry->second;
  if (is_new) {
    sum.run = kernel_.once.field(reduce.identity(term.width));
    sum.total = kernel_.once.field(reduce.identity(term.width));
  }
  hook.code().add(fmt::format("{} = {};", sum.run.text, reduce.combine(sum.run, term).text));
}

std::string totals::finish(std::int64_t groups) {
  function_library& library = kernel_.library;
  slot_table& table = kernel_.out.draft().table;
  statements settle(library);
  statements end(library);
  for (const member& part : kernel_.out.group().members) {
    const node& partials = *part.value;
    if (!by_width_.contains(&partials)) continue;
    const reducer reduce(library, *partials.op, partials.type);
    value mine = reduce.identity();
    for (const auto& [width, sum] : by_width_[&partials]) {
      settle.add(reduce.settle(sum.total, sum.run));
      mine = end.bind(reduce.combine(mine, reduce.fold_lanes(reduce.combine(sum.total, sum.run))));
    }
    kernel_.once.reserve_shared(itemsize(partials.type));
    const value ours =
        end.bind({fmt::format("{}({}, (__local {}*)state->shared, LOCAL_RANK, GROUP_SIZE, 1)",
                              reduce.team_function(), mine.text, library.type(partials.type)),
                  partials.type});
    const int slot = table.slot_of.at(&partials);
    table.slots[slot].size = groups;
    end.add("if (LOCAL_RANK == 0) " +
            library.store(kernel_.parameters.pointer(slot, true) + " + GROUP_RANK", ours, true));
  }
  return fmt::format(
      "INLINE void settle_hook(state_t* state) {{\n{}}}\n#define settle() settle_hook(state)\n"
      "INLINE void end_hook(CONTEXT_PARAMETERS) {{\n{}}}\n#define END() end_hook(CONTEXT)\n",
      settle.text(), end.text());
}

}  // namespace claret::detail
