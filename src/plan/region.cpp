#include "plan/region.hpp"

#include <set>

#include "plan/roots.hpp"

namespace claret::detail {
namespace {

// If `where` repeats each of `size` elements a number of times in order, that number.
std::int64_t repetition(const layout& where, std::int64_t size) {
  const layout runs = where.collapsed();
  const std::int64_t visits = where.shape.product();
  if (size == 1) return visits;
  const bool in_order =
      runs.offset == 0 && !runs.shape.empty() && runs.shape[0] == size && runs.strides[0] == 1;
  const bool only_repeats =
      runs.shape.size() == 1 || (runs.shape.size() == 2 && runs.strides[1] == 0);
  return in_order && only_repeats ? visits / size : access::anywhere;
}

std::int64_t divisor_of(const node& value, const node& input) {
  switch (value.kind) {
    case node_kind::partials:
    case node_kind::barrier: return 1;
    case node_kind::view: return repetition(value, input.size);
    case node_kind::gather:
      if (&input == &value.input(0)) return access::anywhere;
      [[fallthrough]];
    case node_kind::elementwise:
      return repetition(layout::row_major(input.shape).broadcast_to(value.shape), input.size);
    default: return access::anywhere;
  }
}

}  // namespace

region region_of(const traversal& graph, const std::vector<bool>& is_root, int root) {
  const node& top = *graph.nodes()[root];
  region result{root, top.kind == node_kind::partials ? top.input().size : top.size, {root}, {}};
  std::vector<access> pending;
  const auto follow_inputs = [&](const node& value, std::int64_t divisor) {
    for (const node_ptr& input : value.inputs) {
      pending.push_back({graph.number_of(*input), divisor * divisor_of(value, *input)});
    }
  };

  if (top.anchor) {
    const contract terms = top.anchor->terms();
    const bool in_order = terms.sweeps || !terms.chain.empty();
    if (in_order) result.domain = top.input().size;
    for (std::size_t operand = 0; operand < top.inputs.size(); ++operand) {
      if (terms.operands[operand] == front::plain) {
        // Not through `pending`, which would count one buffer under two operands as one use.
        result.reads.push_back(
            {graph.number_of(plain_source(top.input(operand))), access::by_pointer});
      } else {
        pending.push_back(
            {graph.number_of(top.input(operand)), operand == 0 && in_order ? 1 : access::anywhere});
      }
    }
  } else {
    follow_inputs(top, 1);
  }

  std::set<access> seen;
  while (!pending.empty()) {
    const access next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const node& value = *graph.nodes()[next.source];
    if (is_root[next.source] || is_leaf(value)) {
      result.reads.push_back(next);
    } else if (value.size > 0) {
      result.inlined.push_back(next.source);
      follow_inputs(value, next.divisor);
    }
  }
  return result;
}

}  // namespace claret::detail
