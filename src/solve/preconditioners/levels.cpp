#include "solve/preconditioners/levels.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "claret/elementwise.hpp"
#include "solve/preconditioners/elimination.cl.hpp"
#include "solve/preconditioners/row_common.cl.hpp"
#include "sparse/items.cl.hpp"
#include "sparse/items.hpp"

namespace claret::detail {
namespace {

std::vector<int> levels_of(const sparse_matrix& a, triangle part) {
  const std::vector offsets = a.offsets().to_host<int>();
  const std::vector indices = a.indices().to_host<int>();
  // Rows that are yet to come count for nothing.
  std::vector levels(a.rows(), -1);
  for (std::int64_t step = 0; step < a.rows(); ++step) {
    const std::int64_t row = part == triangle::lower ? step : a.rows() - 1 - step;
    int deepest = -1;
    for (int entry = offsets[row]; entry < offsets[row + 1]; ++entry)
      deepest = std::max(deepest, levels[indices[entry]]);
    levels[row] = deepest + 1;
  }
  return levels;
}

}  // namespace

kernel elimination_kernel(const sparse_matrix& a, dtype vectors, std::string_view name) {
  return own_kernel(a.device(), std::string(items_cl).append(row_common_cl).append(elimination_cl),
                    name, {{"T", a.dtype()}, {"V", vectors}});
}

level_schedule::level_schedule(const sparse_matrix& a, triangle part) {
  const std::vector levels = levels_of(a, part);
  std::vector<int> starts(std::ranges::max(levels) + 2);
  for (const int level : levels) ++starts[level + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> order(levels.size());
  std::vector next = starts;
  for (int row = 0; row < a.rows(); ++row) order[next[levels[row]]++] = row;
  order_ = from_host(order, a.device());
  starts_ = from_host(starts, a.device());

  // From the width at which more work-groups save more time than a launch costs.
  const device home = a.device();
  const device_info& info = home.info();
  const std::int64_t team = std::min<std::int64_t>(256, info.max_work_group_size);
  const std::int64_t wide = info.gpu_skeletons ? 2 * team : 8192;
  const std::int64_t lone_team = info.gpu_skeletons ? team : 1;
  bool is_in_run = false;
  for (int level = 0; level + 1 < std::ssize(starts); ++level) {
    const int rows = starts[level + 1] - starts[level];
    if (rows > wide || !is_in_run) {
      stretches_.push_back(
          {level, level,
           rows > wide ? ndrange::covering(rows, team) : ndrange{{lone_team}, {lone_team}}});
    }
    ++stretches_.back().end_level;
    is_in_run = rows <= wide;
  }
}

array level_schedule::solve(const sparse_matrix& strict, const expr& b) const {
  array x = astype(b, promote_types(b.dtype(), strict.dtype()));
  if (strict.nnz() == 0) return x;
  launch(elimination_kernel(strict, x.dtype(), "solve_levels"), strict.offsets(), strict.indices(),
         strict.values(), inout(x));
  return x;
}

}  // namespace claret::detail
