#include "plan/operand_walks.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace claret::detail {

operand_walks::operand_walks(const stage& out, std::int64_t size, int width)
    : out_(out), size_(size), width_(width) {
  for (const node* value : out.group().inlined) {
    if (value->size != size) continue;
    if (value->kind == node_kind::buffer || value->kind == node_kind::view)
      walks_.push_back(value->collapsed());
    if (value->kind != node_kind::elementwise || out.is_loaded(*value)) continue;
    for (const node_ptr& input : value->inputs)
      walks_.push_back(layout::row_major(input->shape).broadcast_to(value->shape).collapsed());
  }
  std::erase_if(walks_, [](const layout& walk) { return walk.shape.size() < 2; });
}

bool operand_walks::gathers() const {
  return std::ranges::any_of(walks_,
                             [](const layout& walk) { return std::abs(walk.strides.back()) > 1; });
}

std::int64_t operand_walks::common_row() const {
  std::int64_t columns = size_;
  for (const layout& walk : walks_) columns = std::gcd(columns, walk.shape.back());
  for (const node* value : out_.group().inlined) {
    const bool joins = value->kind == node_kind::concat;
    if (value->size != size_ || (!joins && value->kind != node_kind::gather)) continue;
    const std::int64_t inner = value->shape.product(value->axis + 1);
    columns = std::gcd(columns, joins || inner == 1 ? inner * value->shape[value->axis] : inner);
  }
  return columns;
}

std::optional<dims> operand_walks::crossing_of(const layout& walk) const {
  const auto is_dense = [](std::int64_t stride) { return std::abs(stride) == 1; };
  const int axis =
      static_cast<int>(std::ranges::find_if(walk.strides, is_dense) - walk.strides.begin());
  if (axis >= walk.shape.size() - 1 || std::abs(walk.strides.back()) <= 1) return std::nullopt;
  // A GPU's tile is eight vectors wide; with shorter rows, many of its work-items would idle.
  const std::int64_t least_columns = out_.device().gpu_skeletons ? std::max(8 * width_, 16) : 16;
  const std::int64_t columns = walk.shape.product(axis + 1);
  if (columns < least_columns) return std::nullopt;
  return dims{walk.shape.product(0, axis), walk.shape[axis], columns};
}

std::optional<dims> operand_walks::crossing_of(const node& value) const {
  return value.strides.empty() ? std::nullopt : crossing_of(value.collapsed());
}

std::optional<dims> operand_walks::crossing_axes() const {
  for (const layout& walk : walks_) {
    if (const std::optional<dims> extents = crossing_of(walk)) return extents;
  }
  // Of a larger operand only some rows are read, as of padded blocks of channels.
  for (const node* value : out_.group().inlined) {
    const std::optional<dims> whole = value->size > size_ ? crossing_of(*value) : std::nullopt;
    if (whole && size_ % whole->back() == 0) return dims{1, size_ / whole->back(), whole->back()};
  }
  return std::nullopt;
}

std::optional<dims> operand_walks::padded_block_axes() const {
  const auto is_padded = [&](const node* value) {
    return value->size < size_ && crossing_of(*value);
  };
  if (std::ranges::none_of(out_.group().inlined, is_padded)) return std::nullopt;
  for (const layout& walk : walks_) {
    if (walk.shape.size() < 3 || walk.shape.back() > 16) continue;
    const std::int64_t columns = walk.shape.product(walk.shape.size() - 2);
    if (columns >= 8L * width_) return dims{1, size_ / columns, columns};
  }
  return std::nullopt;
}

}  // namespace claret::detail
