#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/eval.hpp"
#include "claret/shape.hpp"
#include "claret/sort.hpp"
#include "sparse/arguments.hpp"
#include "sparse/entries.cl.hpp"
#include "sparse/items.hpp"
#include "sparse/matrix_state.hpp"
#include "sparse/pattern.cl.hpp"
#include "sparse/triplets.hpp"

namespace claret {
namespace {

using detail::item_kernel;

sparse_matrix without_entries(const dims& shape, dtype type, const device& home) {
  return sparse_matrix::from_canonical_csr(shape, zeros({shape[0] + 1}, dtype::i32, home),
                                           zeros({0}, dtype::i32, home), zeros({0}, type, home));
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
  return detail::compressed({shape, i, j, terms, false});
}

sparse_matrix sparse_matrix::from_dense(const expr& elements) {
  detail::require_matrix_shape("from_dense", elements.shape());
  const array held = elements;
  const array places = flatnonzero(held);
  if (places.size() == 0) return without_entries(held.shape(), held.dtype(), held.device());
  const std::int64_t width = held.shape()[1];
  const auto [rows, indices] = eval(astype(floor_divide(places, width), dtype::i32),
                                    astype(remainder(places, width), dtype::i32));
  const dims bounds{held.shape()[0] + 1};
  array offsets;
  item_kernel(held.device(), detail::pattern_cl, "find_offsets")(bounds[0], rows, rows.size(),
                                                                 out(offsets, bounds, dtype::i32));
  return from_canonical_csr(held.shape(), offsets, indices,
                            detail::as_values("from_dense", take(held, places)));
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

sparse_matrix transpose(const sparse_matrix& a) {
  return a.state().transposed.get([&] {
    const dims shape{a.columns(), a.rows()};
    if (a.nnz() == 0) return without_entries(shape, a.dtype(), a.device());
    return detail::compressed({shape, a.indices(), a.row_indices(), a.values(), true});
  });
}

}  // namespace claret
