#include <algorithm>
#include <array>

#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "graph/elementwise.hpp"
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

enum class csr_fault : std::uint8_t { none, unsorted, bad_column, bad_offsets };

sparse_matrix make_matrix(const dims& shape, array offsets, array indices, array values,
                          sparse_format format) {
  const auto pattern = std::make_shared<detail::sparse_pattern>();
  pattern->shape = shape;
  pattern->offsets = std::move(offsets);
  pattern->indices = std::move(indices);
  pattern->requested = format;
  return sparse_matrix(std::make_shared<detail::matrix_state>(pattern, std::move(values)));
}

}  // namespace

std::string_view name_of(sparse_format format) {
  constexpr std::array names{"auto", "sliced", "balanced"};
  return names.at(static_cast<std::size_t>(format));
}

sparse_matrix sparse_matrix::from_canonical_csr(const dims& shape, const expr& offsets,
                                                const expr& indices, const expr& values) {
  detail::require_matrix_shape("from_csr", shape);
  const claret::device home = values.device();
  detail::require_list("from_csr", "offsets", offsets, shape[0] + 1, home);
  detail::require_list("from_csr", "indices", indices, values.size(), home);
  return make_matrix(shape, detail::as_indices("from_csr", offsets),
                     detail::as_indices("from_csr", indices), detail::as_values("from_csr", values),
                     sparse_format::automatic);
}

sparse_matrix sparse_matrix::from_csr(const dims& shape, const expr& offsets, const expr& indices,
                                      const expr& values) {
  sparse_matrix a = from_canonical_csr(shape, offsets, indices, values);
  if (a.rows() == 0) {
    if (a.nnz() > 0) fail("from_csr: a matrix without rows cannot have {} entries", a.nnz());
    return a;
  }
  const dims items{std::max(a.rows(), a.nnz())};
  array faults;
  item_kernel(a.device(), detail::pattern_cl, "inspect_csr")(items[0], a.offsets(), a.rows(),
                                                             a.indices(), a.nnz(), a.columns(),
                                                             out(faults, items, dtype::u8));
  const auto worst = static_cast<csr_fault>(max(faults).item<std::uint8_t>());
  if (worst == csr_fault::none) return a;
  if (worst == csr_fault::unsorted)
    return from_coo(shape, a.row_indices(), a.indices(), a.values());
  const auto place = argmax(faults).item<std::int64_t>();
  if (worst == csr_fault::bad_column) {
    fail("from_csr: row {} has a column outside the shape {}", a.row_indices()(place).item<int>(),
         to_string(shape));
  }
  fail("from_csr: the offsets must rise from 0 to the {} entries, and do not at row {}", a.nnz(),
       place);
}

const detail::matrix_state& sparse_matrix::state() const {
  if (!state_) fail("the sparse matrix holds nothing: it has been moved from");
  return *state_;
}

const dims& sparse_matrix::shape() const { return state().pattern->shape; }
const array& sparse_matrix::offsets() const { return state().pattern->offsets; }
const array& sparse_matrix::indices() const { return state().pattern->indices; }
const array& sparse_matrix::values() const { return state().values; }
sparse_format sparse_matrix::format() const { return state().pattern->layout().format; }

array sparse_matrix::row_indices() const {
  const std::int64_t run = device().info().gpu_skeletons ? 4 : 64;
  array row_of;
  item_kernel(device(), detail::pattern_cl, "find_rows")(
      detail::ceil_div(nnz(), run), offsets(), rows(), run, out(row_of, {nnz()}, dtype::i32));
  return row_of;
}

sparse_matrix sparse_matrix::to(const claret::device& target) const {
  if (target == device()) return *this;
  return make_matrix(shape(), offsets().to(target), indices().to(target), values().to(target),
                     state().pattern->requested);
}

sparse_matrix sparse_matrix::with_values(const expr& values) const {
  detail::require_list("with_values", "values", values, nnz(), device());
  return sparse_matrix(std::make_shared<detail::matrix_state>(
      state().pattern, detail::as_values("with_values", values)));
}

sparse_matrix sparse_matrix::with_format(sparse_format format) const {
  return make_matrix(shape(), offsets(), indices(), values(), format);
}

bool sparse_matrix::is_hermitian() const {
  return rows() == columns() && state().hermitian.get([&] {
    const double tolerance = real_type(dtype()) == dtype::f64 ? 0x1p-46 : 0x1p-20;
    array matches;
    item_kernel(device(), detail::entries_cl, "match_mirrors", {{"T", dtype()}})(
        nnz(), offsets(), indices(), values(), row_indices(), tolerance,
        out(matches, {nnz()}, dtype::boolean));
    return all(matches).item<bool>();
  });
}

}  // namespace claret
