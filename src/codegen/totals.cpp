#include "codegen/totals.hpp"

#include <fmt/core.h>

namespace claret::detail {

void totals::add(scope& hook, const node& partials, const position& at) {
  const reducer reduce(kernel_.library, *partials.op, partials.type);
  const value term = hook.evaluate_lanes(partials.input(), at);
  sums_.try_emplace(&partials, kernel_.once, reduce, kernel_.out.device().gpu_skeletons)
      .first->second.add(hook.code(), term);
}

std::string totals::finish(std::int64_t groups) {
  function_library& library = kernel_.library;
  slot_table& table = kernel_.out.draft().table;
  statements settle(library);
  statements end(library);
  // After an early return, PoCL 3.1 miscompiles a store's branch if barriers follow it. On a GPU,
  // that order would slow a norm by 3%.
  const bool stores_last = kernel_.out.device().type == device_type::cpu;
  std::vector<std::string> stores;
  for (const member& part : kernel_.out.group().members) {
    const auto sum = sums_.find(part.value);
    if (sum == sums_.end()) continue;
    sum->second.settle(settle);
    const value ours = sum->second.over_team(end, "GROUP_SIZE");
    const int slot = kernel_.out.slot_of(part);
    table.slots[slot].size = groups;
    const std::string store =
        "if (LOCAL_RANK == 0) " +
        library.store(kernel_.parameters.pointer(slot, true) + " + GROUP_RANK", ours, true);
    stores_last ? stores.push_back(store) : end.add(store);
  }
  for (const std::string& store : stores) end.add(store);
  return fmt::format(
      "INLINE void settle_hook(state_t* state) {{\n{}}}\n#define settle() settle_hook(state)\n"
      "INLINE void end_hook(CONTEXT_PARAMETERS) {{\n{}}}\n#define END() end_hook(CONTEXT)\n",
      settle.text(), end.text());
}

}  // namespace claret::detail
