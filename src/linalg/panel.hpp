#pragma once

#include <cstdint>
#include <functional>

#include "linalg/block_kernel.hpp"

// LU and QR both factor narrow panels column by column, and leave the rest to products. There are
// two ways to do that without work-groups that wait for each other:
//
// - One team factors the whole panel in memory. This suits CPUs, batches and small matrices.
// - Each column has a work-group. Every one of them factors the next few columns, the lead, for
//   itself in registers, and applies those steps to its own column. The repeated work keeps idle
//   compute units busy, and one launch takes several steps.
namespace claret::detail {

struct panel_method {
  std::int64_t width;  ///< The most columns of a panel.
  std::int64_t group;
  std::int64_t item_rows = 0;  ///< The rows that a work-item holds; 0 for one team.
  std::int64_t steps = 0;      ///< The columns of the lead.

  bool in_registers() const { return item_rows > 0; }
};

/// The method for the first panel of `rest`, the part of a matrix that is still to be factored.
panel_method method_for(const block& rest);

/// Calls `launch(first, lead, next_lead)` for the steps from `first` on. The lead is a copy, since
/// its columns in the panel change while others read them; each launch fills the next one.
void for_each_lead(const block& panel, const panel_method& method,
                   const std::function<void(std::int64_t, const block&, const block&)>& launch);

}  // namespace claret::detail
