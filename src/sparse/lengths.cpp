#include "sparse/lengths.hpp"

#include <algorithm>

#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "sparse/arguments.hpp"
#include "sparse/entries.cl.hpp"
#include "sparse/items.hpp"
#include "sparse/pattern.cl.hpp"

namespace claret::detail {

expr row_lengths(const array& offsets) { return offsets(slice{1}) - offsets(slice{0, -1}); }

std::int64_t team_for_rows(const sparse_matrix& a, std::int64_t most) {
  if (!a.device().info().gpu_skeletons || mean_row(a) < 32) return 1;
  std::int64_t team = 1;
  while (2 * team <= most && 2 * team * team <= mean_row(a)) team *= 2;
  return team;
}

array running_sums(const expr& lengths) {
  return astype(minimum(cumsum(lengths), max_sparse_size + 1), dtype::i32);
}

std::pair<array, std::int64_t> offsets_for(const expr& lengths) {
  const array sums = running_sums(lengths);
  const int total = sums(-1).item<int>();
  require_room(total);
  return {sums, total};
}

// The values have a launch of their own, since they alone may be traced.
sparse_matrix kept_entries(const sparse_matrix& a, const expr& keeps) {
  if (a.nnz() == 0) return a;
  const auto [ends, kept] = offsets_for(keeps);
  if (kept == a.nnz()) return a;
  array offsets;
  array indices;
  array values;
  item_kernel(a.device(), pattern_cl, "keep_places")(
      std::max(a.nnz(), a.rows() + 1), a.offsets(), a.rows(), a.indices(), a.nnz(), ends,
      out(offsets, {a.rows() + 1}, dtype::i32), out(indices, {kept}, dtype::i32));
  item_kernel(a.device(), entries_cl, "keep_values", {{"T", a.dtype()}})(
      a.nnz(), a.values(), ends, out(values, {kept}, a.dtype()));
  return sparse_matrix::from_canonical_csr(a.shape(), offsets, indices, values);
}

}  // namespace claret::detail
