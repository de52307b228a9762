#include <algorithm>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/shape.hpp"
#include "graph/layout.hpp"
#include "plan/map.hpp"
#include "sparse/arguments.hpp"
#include "sparse/bitmap.cl.hpp"
#include "sparse/dense_row.cl.hpp"
#include "sparse/items.cl.hpp"
#include "sparse/items.hpp"
#include "sparse/lengths.hpp"
#include "sparse/matrix_state.hpp"
#include "sparse/merge.cl.hpp"
#include "sparse/pattern.cl.hpp"

// Products of sparse matrices. A CPU sums each row in a dense one, and a GPU finds the places in a
// long row through a bitmap. Where those are too wide, and for a GPU's short rows, rows are merged.
// None needs a hash table or an atomic sum, so the result has the same bits in every run.
namespace claret {
namespace detail {
namespace {

// `count(lengths)` gives a zero and the rows' lengths. `fill(size, offsets, indices, values)`
// writes that many entries.
template <class Count, class Fill>
sparse_matrix counted_and_filled(const sparse_matrix& a, const sparse_matrix& b, const Count& count,
                                 const Fill& fill) {
  array lengths;
  count(out(lengths, {a.rows() + 1}, dtype::i32));
  const auto [offsets, size] = offsets_for(lengths);
  array indices;
  array values;
  fill(size, offsets, out(indices, {size}, dtype::i32), out(values, {size}, a.dtype()));
  return sparse_matrix::from_canonical_csr({a.rows(), b.columns()}, offsets, indices, values);
}

// As many as take no more than a few times the room of the operands.
std::int64_t most_dense_rows(const sparse_matrix& a, const sparse_matrix& b) {
  return 4 * (a.nnz() + b.nnz()) / (b.columns() + 1);
}

sparse_matrix through_dense_rows(const sparse_matrix& a, const sparse_matrix& b) {
  const device home = a.device();
  const auto threads = std::min<std::int64_t>(
      {home.info().compute_units, cpu_threads_for(home.info(), a.nnz() * (mean_row(b) + 1)),
       most_dense_rows(a, b)});
  const auto block = std::clamp<std::int64_t>(a.rows() / (16 * threads), 1, 1024);
  const std::int64_t words = ceil_div(b.columns() + 32, 64);
  const dims scratch{threads, 64 * words};
  array stamps;
  array found;
  array marks;
  array sums;
  const auto launch = [&](std::string_view name, const auto&... arguments) {
    own_kernel(home, dense_row_cl, name, {{"T", a.dtype()}})(
        {{threads}, {1}}, a.rows(), block, a.offsets(), a.indices(), b.offsets(), b.indices(),
        scratch[1], out(stamps, scratch, dtype::i32), arguments...);
  };
  return counted_and_filled(
      a, b, [&](const auto& lengths) { launch("count_stamped", b.columns(), lengths); },
      [&](std::int64_t /*size*/, const auto&... result) {
        launch("fill_stamped", out(found, scratch, dtype::i32),
               out(marks, {threads, words}, dtype::u64), out(sums, scratch, a.dtype()), a.values(),
               b.values(), result...);
      });
}

constexpr std::int64_t ways = 8;

std::int64_t bitmap_words(const sparse_matrix& b) { return ceil_div(b.columns(), 32); }

// The bitmap must fit and be worth clearing, and no row may keep one work-group busy for too long.
bool suits_bitmap(const sparse_matrix& a, const sparse_matrix& b) {
  const device home = a.device();
  const device_info& device = home.info();
  const std::int64_t words = bitmap_words(b);
  const std::int64_t longest = a.state().pattern->longest_row();
  return device.gpu_skeletons && longest > ways && b.nnz() > 0 &&
         16 * words + 2048 <= device.local_memory && words <= 8 * mean_row(a) * mean_row(b) &&
         longest <= std::max<std::int64_t>(1024, a.nnz() / (8L * device.compute_units));
}

sparse_matrix through_bitmap(const sparse_matrix& a, const sparse_matrix& b) {
  const device home = a.device();
  const std::int64_t words = bitmap_words(b);
  // Enough for most rows of `b` in one step.
  const std::int64_t warps = std::clamp<std::int64_t>(ceil_div(mean_row(b) * 5 / 4, 32), 1, 8);
  const std::int64_t group = std::min(32 * warps, home.info().max_work_group_size);
  const bool keeps = a.rows() * words <= 4 * (a.nnz() + b.nnz());
  array bitmaps;
  const auto launch = [&](std::string_view name, std::int64_t rows, const auto&... arguments) {
    own_kernel(home, bitmap_cl, name, {{"T", a.dtype()}},
               {{"GROUP", group}, {"KEEPS", keeps ? 1 : 0}})(
        ndrange::covering(rows * group, group), a.offsets(), a.indices(), b.offsets(), b.indices(),
        words, local_memory(words, dtype::u32), arguments...);
  };
  const std::int64_t most_room = (home.info().local_memory - (8 * words) - 2048) /
                                 static_cast<std::int64_t>(itemsize(a.dtype()));
  return counted_and_filled(
      a, b,
      [&](const auto& lengths) {
        launch("count_marked", a.rows() + 1,
               out(bitmaps, {keeps ? a.rows() + 1 : 1, words}, dtype::u32), lengths);
      },
      [&](std::int64_t size, const auto&... result) {
        const std::int64_t room = std::min({size * 5 / (4 * a.rows()), b.columns(), most_room});
        launch("fill_marked", a.rows(), bitmaps, local_memory(words, dtype::i32), room,
               local_memory(room, a.dtype()), a.values(), b.values(), result...);
      });
}

// For an `a` with at most `ways` entries in each row.
sparse_matrix merged(const sparse_matrix& a, const sparse_matrix& b) {
  const device home = a.device();
  const auto count = [&](const auto& lengths) {
    item_kernel(home, merge_cl, "count_merged", {{"T", a.dtype()}}, {{"WAYS", ways}})(
        a.rows() + 1, a.offsets(), a.indices(), b.offsets(), b.indices(), lengths);
  };
  const auto fill = [&](std::int64_t size, const auto&... result) {
    // A work-group holds a run of each of its rows, so longer runs make smaller groups.
    const std::int64_t wanted = size > 16 * a.rows() ? 32 : 8;
    const std::int64_t group = std::min(1024 / wanted, home.info().max_work_group_size);
    own_kernel(home, std::string(items_cl).append(merge_cl), "fill_merged", {{"T", a.dtype()}},
               {{"WAYS", ways}, {"GROUP", group}, {"RUN", std::min(wanted, group)}})(
        ndrange::covering(a.rows(), group), a.rows(), a.offsets(), a.indices(), b.offsets(),
        b.indices(), a.values(), b.values(), result...);
  };
  return counted_and_filled(a, b, count, fill);
}

// Two factors of `a`. The second has its rows in pieces of `ways` entries, and the first sums
// those.
std::pair<sparse_matrix, sparse_matrix> cut_into_pieces(const sparse_matrix& a) {
  const device home = a.device();
  const auto [first_pieces, pieces] =
      offsets_for(pad(floor_divide(row_lengths(a.offsets()) + (ways - 1), ways), {{1, 0}}));
  array offsets;
  item_kernel(home, pattern_cl, "cut_rows")(pieces + 1, a.offsets(), a.rows(), first_pieces, ways,
                                            out(offsets, {pieces + 1}, dtype::i32));
  return {
      sparse_matrix::from_canonical_csr({a.rows(), pieces}, first_pieces,
                                        arange(pieces, dtype::i32, home),
                                        ones({pieces}, a.dtype(), home)),
      sparse_matrix::from_canonical_csr({pieces, a.columns()}, offsets, a.indices(), a.values())};
}

// Gremse et al. (2015).
sparse_matrix through_merges(sparse_matrix a, sparse_matrix b) {
  for (std::int64_t longest = a.state().pattern->longest_row(); longest > ways;
       longest = ceil_div(longest, ways)) {
    const auto [sums, pieces] = cut_into_pieces(a);
    a = sums;
    b = merged(pieces, b);
  }
  return merged(a, b);
}

sparse_matrix product_of(const sparse_matrix& a, const sparse_matrix& b) {
  if (!a.device().info().gpu_skeletons && most_dense_rows(a, b) > 0)
    return through_dense_rows(a, b);
  return suits_bitmap(a, b) ? through_bitmap(a, b) : through_merges(a, b);
}

}  // namespace
}  // namespace detail

sparse_matrix matmul(const sparse_matrix& a, const sparse_matrix& b) {
  const dtype type = detail::common_type("matmul", a, b, a.columns() == b.rows());
  return detail::product_of(astype(a, type), astype(b, type));
}

}  // namespace claret
