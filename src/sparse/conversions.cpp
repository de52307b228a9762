#include <bit>

#include "array/sorting/key_sort.hpp"
#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "claret/sort.hpp"
#include "runtime/fail.hpp"
#include "sparse/arguments.hpp"
#include "sparse/entries.cl.hpp"
#include "sparse/items.hpp"
#include "sparse/matrix_state.hpp"
#include "sparse/pattern.cl.hpp"

namespace claret {
namespace {

using detail::fail;
using detail::item_kernel;

sparse_matrix without_entries(const dims& shape, dtype type, const device& home) {
  return sparse_matrix::from_canonical_csr(shape, zeros({shape[0] + 1}, dtype::i32, home),
                                           zeros({0}, dtype::i32, home), zeros({0}, type, home));
}

// Integers below `limit` in ascending order, and where each came from. Equal ones keep their order.
std::tuple<array, array> sorted_with_order(const expr& keys, std::int64_t limit) {
  const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(limit)));
  const auto [sorted, order] = detail::make_key_sort(
      astype(keys, bits <= 32 ? dtype::u32 : dtype::u64).node(), {bits, keys.size(), true});
  return eval(expr(sorted), expr(order));
}

// From triplets in row-major order without repeats.
sparse_matrix compressed(const dims& shape, const expr& rows, const expr& columns,
                         const expr& values) {
  const auto [row_of, indices] = eval(astype(rows, dtype::i32), astype(columns, dtype::i32));
  const dims bounds{shape[0] + 1};
  array offsets;
  item_kernel(values.device(), detail::pattern_cl, "find_offsets")(
      bounds[0], row_of, values.size(), out(offsets, bounds, dtype::i32));
  return sparse_matrix::from_canonical_csr(shape, offsets, indices, values);
}

// The same from ascending row-major places.
sparse_matrix from_places(const dims& shape, const expr& places, const expr& values) {
  return compressed(shape, floor_divide(places, shape[1]), remainder(places, shape[1]), values);
}

}  // namespace

sparse_matrix sparse_matrix::from_coo(const dims& shape, const expr& rows, const expr& columns,
                                      const expr& values) {
  detail::require_matrix_shape("from_coo", shape);
  const claret::device home = values.device();
  detail::require_list("from_coo", "rows", rows, values.size(), home);
  detail::require_list("from_coo", "columns", columns, values.size(), home);
  const array i = detail::as_indices("from_coo", rows);
  const array j = detail::as_indices("from_coo", columns);
  const array terms = detail::as_values("from_coo", values);
  if (terms.size() == 0) return without_entries(shape, terms.dtype(), home);

  const expr is_outside = i < 0 || i >= shape[0] || j < 0 || j >= shape[1];
  if (any(is_outside).item<bool>()) {
    fail("from_coo: triplet {} lies outside the shape {}", argmax(is_outside).item<std::int64_t>(),
         to_string(shape));
  }
  const auto [places, order] =
      sorted_with_order(astype(i, dtype::i64) * shape[1] + j, shape.product());
  const array starts = flatnonzero(
      concatenate({ones({1}, dtype::boolean, home), places(slice{1}) != places(slice{0, -1})}));
  array sums;
  item_kernel(home, detail::entries_cl, "sum_runs", {{"T", terms.dtype()}})(
      starts.size(), starts, terms.size(), order, terms, out(sums, starts.shape(), terms.dtype()));
  return from_places(shape, take(places, starts), sums);
}

sparse_matrix sparse_matrix::from_dense(const expr& elements) {
  detail::require_matrix_shape("from_dense", elements.shape());
  const array held = elements;
  const array places = flatnonzero(held);
  if (places.size() == 0) return without_entries(held.shape(), held.dtype(), held.device());
  return from_places(held.shape(), places, detail::as_values("from_dense", take(held, places)));
}

sparse_matrix sparse_matrix::from_diagonal(const expr& values) {
  const array entries = detail::as_values("from_diagonal", values);
  const std::int64_t size = entries.size();
  return from_canonical_csr({size, size}, arange(size + 1, dtype::i32, entries.device()),
                            arange(size, dtype::i32, entries.device()), entries);
}

array sparse_matrix::to_dense() const {
  array elements = zeros(shape(), dtype(), device());
  item_kernel(device(), detail::entries_cl, "place_entries", {{"T", dtype()}})(
      nnz(), offsets(), indices(), values(), rows(), columns(), inout(elements));
  return elements;
}

// A stable sort by column leaves the rows of each column in order.
sparse_matrix transpose(const sparse_matrix& a) {
  return a.state().transposed.get([&] {
    const dims shape{a.columns(), a.rows()};
    if (a.nnz() == 0) return without_entries(shape, a.dtype(), a.device());
    const auto [columns, order] = sorted_with_order(a.indices(), a.columns());
    return compressed(shape, columns, take(a.row_indices(), order), take(a.values(), order));
  });
}

}  // namespace claret
