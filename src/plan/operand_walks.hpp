#pragma once

#include <optional>
#include <vector>

#include "codegen/stage.hpp"

namespace claret::detail {

/// How a group's views and broadcasts step through their sources while a kernel visits `size`
/// elements in order, `width` at a time. The map skeleton chooses its tiles from this.
class operand_walks {
 public:
  operand_walks(const stage& out, std::int64_t size, int width);

  /// Whether the lanes of some operand lie apart.
  bool gathers() const;

  /// The longest rows along which all operands, joins and gathers go on evenly.
  std::int64_t common_row() const;

  /// If an operand runs across the result's rows: the extents before, of and after the axis along
  /// which that operand is dense.
  std::optional<dims> crossing_axes() const;

  /// The same where such an operand is padded and cut into short blocks, which become the rows.
  std::optional<dims> padded_block_axes() const;

 private:
  std::optional<dims> crossing_of(const layout& walk) const;
  std::optional<dims> crossing_of(const node& value) const;

  const stage& out_;
  std::int64_t size_;
  int width_;
  std::vector<layout> walks_;  // Those that take more than one run.
};

}  // namespace claret::detail
