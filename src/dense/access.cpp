#include "dense/access.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace claret::detail {
namespace {

// Calls `visit` with each layout on the way from `operand` down to its largest source.
template <class Visit>
void for_each_layout(const node& operand, const stage* out, const Visit& visit) {
  constexpr int most_levels = 64;
  const node* value = &operand;
  for (int level = 0; level < most_levels; ++level) {
    const bool is_buffer = value->kind == node_kind::buffer;
    if (!is_buffer && out != nullptr && out->is_loaded(*value)) return;
    if (is_buffer || value->kind == node_kind::view) {
      visit(layout_of(*value));
    } else if (value->kind != node_kind::elementwise) {
      return;
    }
    if (is_buffer) return;
    const node& source = **std::ranges::max_element(
        value->inputs, {}, [](const node_ptr& input) { return input->size; });
    if (value->kind == node_kind::elementwise && source.size != value->size) {
      visit(layout::row_major(source.shape).broadcast_to(value->shape));
    }
    value = &source;
  }
}

std::int64_t address_of(const layout& where, std::int64_t index) {
  std::int64_t address = where.offset;
  for (int axis = where.shape.size() - 1; axis >= 0; --axis) {
    address += index % where.shape[axis] * where.strides[axis];
    index /= where.shape[axis];
  }
  return address;
}

}  // namespace

std::int64_t memory_step(const node& operand, std::int64_t distance, const stage* out) {
  std::int64_t from = 0;
  std::int64_t to = distance;
  for_each_layout(operand, out, [&](const layout& where) {
    from = address_of(where, from);
    to = address_of(where, to);
  });
  return from == to ? max_elements : std::abs(to - from);
}

std::int64_t aligned_run(const node& operand, const stage& out) {
  std::int64_t run = 16;
  for_each_layout(operand, &out, [&](const layout& where) {
    const layout runs = where.collapsed();
    run = std::gcd(run, runs.offset);
    for (int axis = 0; axis < runs.shape.size(); ++axis) {
      run = std::gcd(run, runs.strides[axis] == 1 ? runs.shape[axis] : runs.strides[axis]);
    }
  });
  return run;
}

}  // namespace claret::detail
