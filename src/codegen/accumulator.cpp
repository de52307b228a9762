#include "codegen/accumulator.hpp"

#include <fmt/core.h>

namespace claret::detail {

void accumulator::add(statements& code, value term, std::string_view condition) {
  if (narrow_) term = reduce_.fold_lanes(term);
  const auto [entry, is_new] = by_width_.try_emplace(term.width);
  variables& sum = entry->second;
  if (is_new)
    sum = {once_.field(reduce_.identity(term.width)), once_.field(reduce_.identity(term.width))};
  const value next = code.bind(reduce_.combine(sum.run, term));
  const std::string guard = condition.empty() ? "" : fmt::format("if ({}) ", condition);
  code.add(fmt::format("{}{} = {};", guard, sum.run.text, next.text));
}

void accumulator::settle(statements& code) const {
  for (const auto& [width, sum] : by_width_) code.add(reduce_.settle(sum.total, sum.run));
}

void accumulator::reset(statements& code) const {
  for (const auto& [width, sum] : by_width_) {
    code.add(
        fmt::format("{} = {} = {};", sum.run.text, sum.total.text, reduce_.identity(width).text));
  }
}

value accumulator::over_team(statements& code, std::string_view size) const {
  std::optional<value> mine;
  for (const auto& [width, sum] : by_width_) {
    const value part = reduce_.fold_lanes(reduce_.combine(sum.total, sum.run));
    mine = mine ? reduce_.combine(*mine, part) : part;
  }
  once_.reserve_shared(itemsize(reduce_.type()));
  return code.bind(
      {fmt::format("{0}({1}, (__local {2}*)state->shared + LOCAL_RANK / {3} * {3}, "
                   "LOCAL_RANK % {3}, {3}, 1)",
                   reduce_.team_function(), mine.value().text, reduce_.type_name(), size),
       reduce_.type()});
}

}  // namespace claret::detail
