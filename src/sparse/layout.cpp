#include <algorithm>
#include <vector>

#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "runtime/fail.hpp"
#include "sparse/find_diagonals.cl.hpp"
#include "sparse/items.hpp"
#include "sparse/lengths.hpp"
#include "sparse/pattern.cl.hpp"
#include "sparse/slice_rows.cl.hpp"
#include "sparse/spmv.hpp"

namespace claret::detail {
namespace {

// What a sliced layout would be like.
struct slice_survey {
  int height;
  array widths;
  std::int64_t slots = 0;
  std::int64_t longest_row = 0;
  std::int64_t reach = 0;

  explicit slice_survey(const sparse_pattern& pattern) {
    const device home = pattern.offsets.device();
    height = home.info().gpu_skeletons ? 32 : 8;
    const dims numbers{ceil_div(pattern.rows(), height) + 1};
    array reaches;
    item_kernel(home, pattern_cl, "survey_slices")(
        numbers[0], pattern.offsets, pattern.indices, pattern.rows(), height,
        out(widths, numbers, dtype::i32), out(reaches, numbers, dtype::i32));
    const std::vector totals =
        concatenate({sum(widths, {}, true), max(widths, {}, true), max(reaches, {}, true)})
            .to_host<std::int64_t>();
    slots = totals[0] * height;
    longest_row = totals[1];
    reach = totals[2];
  }

  // A GPU gives each row one work-item, so long rows pay only where there are very many.
  bool suits(const sparse_pattern& pattern) const {
    const bool has_work_for_all = !pattern.offsets.device().info().gpu_skeletons ||
                                  longest_row <= 32 || pattern.rows() >= 1000 * longest_row;
    return has_work_for_all && 2 * slots <= 3 * pattern.nnz();
  }
};

array in_slots(const sparse_pattern& pattern, const product_layout& layout, std::int64_t slots,
               const array& numbers, dtype type) {
  const bool are_columns = is_integer(type);
  array result;
  item_kernel(numbers.device(), slice_rows_cl, "slice_rows", {{"T", numbers.dtype()}, {"U", type}},
              {{"HAS_DIAGONALS", layout.diagonals ? 1 : 0}, {"SCATTERED", scattered_slice}})(
      (layout.starts.size() - 1) * layout.height, pattern.offsets, pattern.rows(), pattern.indices,
      layout.starts, layout.height, layout.diagonals.value_or(layout.starts), numbers,
      are_columns ? 1 : 0, are_columns ? padding_distance(type) : 0, out(result, {slots}, type));
  return result;
}

product_layout sliced_layout(const sparse_pattern& pattern, const slice_survey& survey) {
  product_layout layout{.format = sparse_format::sliced,
                        .starts = running_sums(survey.widths),
                        .height = survey.height};
  const device home = pattern.offsets.device();
  // Diagonals spare the gathers of vectors, and a GPU's skeleton has no vectors.
  if (!home.info().gpu_skeletons && pattern.shape[1] >= survey.height) {
    item_kernel(home, find_diagonals_cl, "find_diagonals", {}, {{"SCATTERED", scattered_slice}})(
        layout.starts.size() - 1, pattern.offsets, pattern.rows(), pattern.indices,
        pattern.shape[1], layout.starts, layout.height,
        out(layout.diagonals.emplace(), {survey.slots / survey.height}, dtype::i32));
  }
  layout.distances = in_slots(pattern, layout, survey.slots, pattern.indices,
                              survey.reach <= INT16_MAX ? dtype::i16 : dtype::i32);
  return layout;
}

array inner_tiles_of(const array& tile_rows) {
  const std::vector rows = tile_rows.to_host<std::int32_t>();
  std::vector<std::int32_t> inner;
  // The last tile is never whole.
  for (std::int32_t tile = 0; tile + 2 < std::ssize(rows); ++tile) {
    if (rows[tile] == rows[tile + 1]) inner.push_back(tile);
  }
  return from_host(inner, tile_rows.device());
}

product_layout balanced_layout(const sparse_pattern& pattern, std::int64_t longest_row) {
  const device home = pattern.offsets.device();
  const std::int64_t window = tile_window(home.info()).size();
  // Less than the window by a power of two, to a multiple of which the window's start is rounded.
  product_layout layout{.format = sparse_format::balanced,
                        .tile_size = window - ceil_div(window, 32)};
  const dims bounds{((pattern.nnz() + pattern.rows()) / layout.tile_size) + 2};
  item_kernel(home, pattern_cl, "find_tile_rows")(bounds[0], pattern.offsets, pattern.rows(),
                                                  layout.tile_size,
                                                  out(layout.starts, bounds, dtype::i32));
  if (home.info().gpu_skeletons && longest_row > 8 * window) {
    layout.inner_tiles = inner_tiles_of(layout.starts);
  }
  return layout;
}

// It halves the traffic of a stencil or a graph, and changes no bit of any product. A few values
// stay in the caches anyway, and are not worth a wait.
bool should_narrow(const array& values) {
  constexpr std::int64_t few = 1 << 15;
  if (values.size() <= few || values.dtype() == single_precision(values.dtype()) ||
      values.node()->traced)
    return false;
  const expr rounded = astype(astype(values, single_precision(values.dtype())), values.dtype());
  return all(rounded == values).item<bool>();
}

}  // namespace

std::int64_t sparse_pattern::longest_row() const {
  return longest.get([&] { return nnz() == 0 ? 0 : max(row_lengths(offsets)).item<int>(); });
}

const product_layout& sparse_pattern::layout() const {
  return analysed.get([&] {
    const slice_survey survey(*this);
    const bool is_sliced = requested == sparse_format::automatic
                               ? survey.suits(*this)
                               : requested == sparse_format::sliced;
    return is_sliced ? sliced_layout(*this, survey) : balanced_layout(*this, survey.longest_row);
  });
}

const array& matrix_state::sliced_values() const {
  return sliced_values_.get([&] {
    const product_layout& layout = pattern->layout();
    return in_slots(*pattern, layout, layout.distances.size(), values,
                    should_narrow(values) ? single_precision(values.dtype()) : values.dtype());
  });
}

}  // namespace claret::detail
