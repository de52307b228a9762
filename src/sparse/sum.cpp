#include <algorithm>

#include "claret/elementwise.hpp"
#include "graph/layout.hpp"
#include "sparse/arguments.hpp"
#include "sparse/items.hpp"
#include "sparse/lengths.hpp"
#include "sparse/sum.cl.hpp"

namespace claret {

sparse_matrix operator+(const sparse_matrix& a, const sparse_matrix& b) {
  const dtype type = detail::common_type("add", a, b, a.shape() == b.shape());
  const std::int64_t run = a.device().info().gpu_skeletons ? 2 : 256;
  const auto launch = [&](std::string_view name, std::int64_t size, const auto&... arguments) {
    detail::item_kernel(a.device(), detail::sum_cl, name, {{"T", type}}, {{"RUN", run}})(
        detail::ceil_div(size, run), a.rows(), a.offsets(), a.indices(), b.offsets(), b.indices(),
        arguments...);
  };
  array keys;
  launch("locate_entries", b.nnz() + 1, out(keys, {b.nnz() + 1}, dtype::u32));
  const auto [new_before, added] = detail::offsets_for(~keys & 1);
  const dims entries{a.nnz() + added};
  detail::require_room(entries[0]);
  array offsets;
  array indices;
  array values;
  launch("place_sums", std::max({a.nnz(), b.nnz(), a.rows() + 1}), astype(a, type).values(),
         astype(b, type).values(), keys, new_before, out(offsets, {a.rows() + 1}, dtype::i32),
         out(indices, entries, dtype::i32), out(values, entries, type));
  return sparse_matrix::from_canonical_csr(a.shape(), offsets, indices, values);
}

sparse_matrix operator-(const sparse_matrix& a, const sparse_matrix& b) { return a + -b; }

}  // namespace claret
