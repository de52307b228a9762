#pragma once

#include <cstdint>

#include "codegen/kernel_writer.hpp"
#include "sparse/matrix_state.hpp"

namespace claret::detail {

/// `a` times the vector `x` as `type`, for a matrix with entries and the format in the name.
expr sliced_product(const matrix_state& a, const expr& x, dtype type);
expr balanced_product(const matrix_state& a, const expr& x, dtype type);

/// The same for a matrix `x`.
expr block_product(const sparse_matrix& a, const expr& x, dtype type);

/// Defines `value_t`, `ZERO`, `add`, `multiply` and `where` for `width` lanes of `type`.
void define_arithmetic(kernel_writer& kernel, dtype type, int width = 1);

/// The work-groups of a GPU launch over `tiles`: few if each has totals to fold or to leave.
std::int64_t groups_for(const stage& out, std::int64_t tiles, std::int64_t group_size);

/// The entries that a work-group of the balanced format holds at once.
struct tile_window {
  static constexpr std::int64_t per_item = 4;
  std::int64_t group_size;

  explicit tile_window(const device_info& device);
  std::int64_t size() const { return group_size * per_item; }
};

}  // namespace claret::detail
