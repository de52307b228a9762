#include <algorithm>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "graph/layout.hpp"
#include "plan/map.hpp"
#include "runtime/fail.hpp"
#include "sparse/arguments.hpp"
#include "sparse/bitmap.cl.hpp"
#include "sparse/items.hpp"
#include "sparse/matrix_state.hpp"
#include "sparse/merge.cl.hpp"

// Products and sums of sparse matrices by merging rows (Gremse et al., 2015), or for long rows
// through a bitmap. Neither needs a hash table, a sort or an atomic sum, so the result is sorted
// and has the same bits in every run.
namespace claret {
namespace {

using detail::fail;

constexpr std::int64_t ways = 8;  // As in merge.cl.

detail::item_kernel merge_kernel(const sparse_matrix& a, std::string_view name) {
  return {a.device(), detail::merge_cl, name, {{"T", a.dtype()}}};
}

// The running sums of `lengths` as i32, and the last of them.
std::pair<array, std::int64_t> offsets_for(const expr& lengths) {
  const array sums = cumsum(lengths);
  const auto total = sums(-1).item<std::int64_t>();
  if (total > max_sparse_size)
    fail("the result needs {} entries, and the limit is {}", total, max_sparse_size);
  return {astype(sums, dtype::i32), total};
}

// For an `a` with at most `ways` entries in each row.
sparse_matrix merged(const sparse_matrix& a, const sparse_matrix& b) {
  array lengths;
  merge_kernel(a, "count_merged")(a.rows() + 1, a.offsets(), a.indices(), b.offsets(), b.indices(),
                                  out(lengths, {a.rows() + 1}, dtype::i32));
  const auto [offsets, entries] = offsets_for(lengths);
  array indices;
  array values;
  merge_kernel(a, "fill_merged")(
      a.rows(), a.offsets(), a.indices(), a.values(), b.offsets(), b.indices(), b.values(), offsets,
      out(indices, {entries}, dtype::i32), out(values, {entries}, a.dtype()));
  return sparse_matrix::from_canonical_csr({a.rows(), b.columns()}, offsets, indices, values);
}

std::int64_t mean_row(const sparse_matrix& a) {
  return a.nnz() / std::max<std::int64_t>(a.rows(), 1);
}

std::int64_t bitmap_words(const sparse_matrix& b) { return detail::ceil_div(b.columns(), 32); }

// The bitmap must fit and be worth clearing, and no row may keep one work-group busy for too long.
bool suits_bitmap(const sparse_matrix& a, const sparse_matrix& b) {
  const device_info& device = a.device().info();
  const std::int64_t words = bitmap_words(b);
  const std::int64_t longest = a.state().pattern->longest_row();
  return longest > ways && b.nnz() > 0 && 16 * words + 1024 <= device.local_memory &&
         words <= 8 * mean_row(a) * mean_row(b) &&
         longest <= std::max<std::int64_t>(1024, a.nnz() / (8L * device.compute_units));
}

sparse_matrix through_bitmap(const sparse_matrix& a, const sparse_matrix& b) {
  const device home = a.device();
  const std::int64_t words = bitmap_words(b);
  const std::int64_t most_words = detail::power_of_two_from(std::max<std::int64_t>(words, 256));
  const std::int64_t team =
      std::min<std::int64_t>(mean_row(b) > 64 ? 128 : 32, home.info().max_work_group_size);
  const std::int64_t group = home.info().gpu_skeletons ? team : 1;
  const auto launch = [&](std::string_view name, std::int64_t rows, const auto&... arguments) {
    detail::own_kernel(home, detail::bitmap_cl, name, {{"T", a.dtype()}},
                       {{"GROUP", group}, {"MOST_WORDS", most_words}})(
        ndrange::covering(rows * group, group), arguments...);
  };
  array lengths;
  launch("count_marked", a.rows() + 1, a.offsets(), a.indices(), b.offsets(), b.indices(), words,
         out(lengths, {a.rows() + 1}, dtype::i32));
  const auto [offsets, entries] = offsets_for(lengths);
  array indices;
  array values;
  launch("fill_marked", a.rows(), a.offsets(), a.indices(), a.values(), b.offsets(), b.indices(),
         b.values(), words, offsets, out(indices, {entries}, dtype::i32),
         out(values, {entries}, a.dtype()));
  return sparse_matrix::from_canonical_csr({a.rows(), b.columns()}, offsets, indices, values);
}

// Two factors of `a`. The second has its rows in pieces of `ways` entries, and the first sums
// those.
std::pair<sparse_matrix, sparse_matrix> cut_into_pieces(const sparse_matrix& a) {
  const device home = a.device();
  const auto [first_pieces, pieces] =
      offsets_for(pad(floor_divide(detail::row_lengths(a.offsets()) + (ways - 1), ways), {{1, 0}}));
  array offsets;
  merge_kernel(a, "cut_rows")(pieces + 1, a.offsets(), a.rows(), first_pieces,
                              out(offsets, {pieces + 1}, dtype::i32));
  return {
      sparse_matrix::from_canonical_csr({a.rows(), pieces}, first_pieces,
                                        arange(pieces, dtype::i32, home),
                                        ones({pieces}, a.dtype(), home)),
      sparse_matrix::from_canonical_csr({pieces, a.columns()}, offsets, a.indices(), a.values())};
}

dtype common_type(std::string_view who, const sparse_matrix& a, const sparse_matrix& b, bool fit) {
  if (!fit)
    fail("{}: the shapes {} and {} do not fit", who, to_string(a.shape()), to_string(b.shape()));
  detail::require_same_device(who, a.device(), b.device());
  return promote_types(a.dtype(), b.dtype());
}

}  // namespace

sparse_matrix matmul(const sparse_matrix& a, const sparse_matrix& b) {
  const dtype type = common_type("matmul", a, b, a.columns() == b.rows());
  sparse_matrix left = astype(a, type);
  sparse_matrix right = astype(b, type);
  if (suits_bitmap(a, b)) return through_bitmap(left, right);
  for (std::int64_t longest = a.state().pattern->longest_row(); longest > ways;
       longest = detail::ceil_div(longest, ways)) {
    const auto [sums, pieces] = cut_into_pieces(left);
    left = sums;
    right = merged(pieces, right);
  }
  return merged(left, right);
}

// Two identities side by side, times `a` on top of `b`.
sparse_matrix operator+(const sparse_matrix& a, const sparse_matrix& b) {
  const dtype type = common_type("add", a, b, a.shape() == b.shape());
  const device home = a.device();
  const std::int64_t rows = a.rows();
  const auto stacked = sparse_matrix::from_canonical_csr(
      {2 * rows, a.columns()}, concatenate({a.offsets(), b.offsets()(slice{1}) + a.nnz()}),
      concatenate({a.indices(), b.indices()}), concatenate({a.values(), b.values()}));
  const expr both_rows = transpose(reshape(arange(2 * rows, dtype::i32, home), {2, rows}));
  return merged(
      sparse_matrix::from_canonical_csr({rows, 2 * rows}, 2 * arange(rows + 1, dtype::i32, home),
                                        ravel(both_rows), ones({2 * rows}, type, home)),
      stacked);
}

sparse_matrix operator-(const sparse_matrix& a, const sparse_matrix& b) { return a + -b; }

}  // namespace claret
