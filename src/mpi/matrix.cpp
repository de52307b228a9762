#include <algorithm>
#include <utility>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "mpi/coarse.hpp"
#include "mpi/matrix_state.hpp"
#include "mpi/numbers.hpp"

namespace claret::mpi {
namespace {

using detail::made_together;
using detail::matrix_state;
using detail::reject;

matrix holding(matrix_state state) {
  return matrix(std::make_shared<matrix_state>(std::move(state)));
}

std::vector<std::int64_t> shifted(const expr& numbers, std::int64_t shift) {
  const std::vector narrow = numbers.to_host<std::int32_t>();
  std::vector<std::int64_t> wide(narrow.size());
  std::ranges::transform(narrow, wide.begin(), [&](std::int64_t number) { return number + shift; });
  return wide;
}

// This rank contributes `rows` of `part`, whose columns are those of the whole from `first_column`.
matrix from_part(const communicator& ranks, std::optional<sparse_matrix> part,
                 const row_range& rows, std::int64_t first_column, std::int64_t columns) {
  if (ranks.size() == 1)
    return holding({ranks, part->shape(), part->nnz(), rows, {0, columns}, *part});
  std::vector offsets = shifted(part->offsets()(slice{rows.first, rows.last + 1}), 0);
  const std::int64_t first_entry = offsets.front();
  const slice entries{first_entry, offsets.back()};
  for (std::int64_t& offset : offsets) offset -= first_entry;
  const std::vector indices = shifted(part->indices()(entries), first_column);
  detail::host_rows own{columns, offsets, indices, part->dtype(),
                        part->values()(entries).to_bytes()};
  const device home = part->device();
  part.reset();  // The block can have its memory.
  return holding(detail::assemble(ranks, std::move(own), home));
}

// Sums travel in double precision, so that all of them are of one kind.
linear_operator::function sum_over(const communicator& ranks, const device& home) {
  const host_step step(
      [ranks](dtype type, std::span<const std::byte> own, std::span<std::byte> all) {
        std::vector<double> parts(own.size() / detail::part_bytes(type));
        detail::widen(type, own, parts);
        ranks.channel()->sum(parts);
        detail::narrow(parts, type, all);
      },
      home);
  return [step](const expr& sums) {
    if (sums.dtype() < dtype::f32)
      reject("sum_across: it takes f32, f64, c64 or c128, not {}", name_of(sums.dtype()));
    return step(sums, sums.shape());
  };
}

}  // namespace

matrix matrix::from_csr(const communicator& ranks, std::int64_t columns,
                        std::span<const std::int64_t> offsets,
                        std::span<const std::int64_t> indices, const expr& values) {
  return made_together(ranks, [&] {
    const claret::device home = values.device();
    const claret::dtype type = is_inexact(values.dtype())
                                   ? promote_types(values.dtype(), dtype::f32)
                                   : zeros({}, {}, home).dtype();
    return holding(detail::assemble(
        ranks, {columns, offsets, indices, type, astype(values, type).to_bytes()}, home));
  });
}

matrix matrix::from_rows(const communicator& ranks, sparse_matrix rows) {
  return made_together(ranks, [&] {
    const dims shape = rows.shape();
    return from_part(ranks, std::move(rows), {0, shape[0]}, 0, shape[1]);
  });
}

// A rank's rows are among those of a thinner grid, which has one more plane on each side of them.
matrix poisson(const communicator& ranks, const dims& grid, std::optional<dtype> type,
               const device& target) {
  return made_together(ranks, [&] {
    double points = 1;
    for (const std::int64_t extent : grid) points *= static_cast<double>(extent);
    if (grid.empty() || std::ranges::min(grid) < 1 ||
        points * ((2 * grid.size()) + 1) / ranks.size() > max_sparse_size) {
      reject(
          "poisson: the grid {} must have positive extents and give each rank at most {} entries",
          to_string(grid), max_sparse_size);
    }
    const std::int64_t plane = grid.product(1);
    const row_range own = ranks.channel()->share().of(grid.product());
    const std::int64_t first_plane = std::max<std::int64_t>((own.first / plane) - 1, 0);
    dims slab = grid;
    slab[0] = std::min(((own.last - 1) / plane) + 2, grid[0]) - first_plane;
    const std::int64_t start = first_plane * plane;
    return from_part(ranks, claret::poisson(slab, type, target),
                     {own.first - start, own.last - start}, start, grid.product());
  });
}

const matrix_state& matrix::state() const {
  if (!state_) reject("the distributed matrix holds nothing: it has been moved from");
  return *state_;
}

const dims& matrix::shape() const { return state().shape; }
std::int64_t matrix::nnz() const { return state().nnz; }
row_range matrix::own_rows() const { return state().rows; }
row_range matrix::own_columns() const { return state().columns; }
const sparse_matrix& matrix::block() const { return state().block; }

linear_operator matrix::as_operator(std::int64_t coarse_size) const {
  if (coarse_size < 0 || coarse_size > detail::most_coarse_size)
    reject("the coarse size is {}, but must be from 0 to {}", coarse_size,
           detail::most_coarse_size);
  if (!state().halo) return block();
  const linear_operator product(
      block().shape(), [held = state_](const expr& x) { return held->halo->product(x); },
      [held = state_](const expr& y) { return held->halo->adjoint_product(y); });
  const linear_operator::function sum = sum_over(state().ranks, device());
  if (shape()[0] != shape()[1]) return product.distributed(sum);
  return product.distributed(
      sum, linear_operator::row_block{
               block(), state().is_hermitian,
               detail::coarse_coupling(*this, product.distributed(sum), coarse_size)});
}

array matmul(const matrix& a, const expr& x) {
  const communicator& ranks = a.state().ranks;
  return made_together(ranks, [&]() -> array {
    ranks.channel()->require_same("matmul: the type of the vector",
                                  {static_cast<double>(x.dtype())});
    return a.state().halo ? a.state().halo->product(x) : claret::matmul(a.block(), x);
  });
}

}  // namespace claret::mpi
