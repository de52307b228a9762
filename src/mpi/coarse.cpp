#include "mpi/coarse.hpp"

#include <algorithm>
#include <random>

#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
#include "mpi/dense_inverse.hpp"
#include "mpi/matrix_state.hpp"
#include "mpi/numbers.hpp"
#include "mpi/selection.hpp"

// The balancing preconditioner (Mandel, 1993) with a coarse space Z of vectors that are constant on
// aggregates of rows (Nicolaides, 1987). The ranks share out a fixed number of aggregates, so the
// coarse problem resolves the same detail however many they are.
namespace claret::mpi::detail {
namespace {

using function = linear_operator::function;

struct host_pattern {
  explicit host_pattern(const sparse_matrix& a)
      : offsets(a.offsets().to_host<std::int32_t>()),
        indices(a.indices().to_host<std::int32_t>()) {}

  std::int32_t rows() const { return static_cast<std::int32_t>(offsets.size()) - 1; }

  std::vector<std::int32_t> offsets;
  std::vector<std::int32_t> indices;
};

// Each row joins the nearest of `count` scattered seeds, or if it has none, the row before it.
std::vector<std::int32_t> aggregate(const host_pattern& a, std::int64_t count) {
  constexpr std::int32_t none = -1;
  std::vector aggregate_of(a.rows(), none);
  std::vector<std::int32_t> reached;
  reached.reserve(a.rows());
  std::minstd_rand random;
  for (int seed = 0; seed < count; ++seed) {
    const row_range run = row_share{seed, static_cast<int>(count)}.of(a.rows());
    reached.push_back(static_cast<std::int32_t>(run.first + (random() % run.size())));
    aggregate_of[reached.back()] = seed;
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const std::int32_t row = reached[next];
    for (std::int32_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      if (aggregate_of[a.indices[entry]] != none) continue;
      aggregate_of[a.indices[entry]] = aggregate_of[row];
      reached.push_back(a.indices[entry]);
    }
  }
  for (std::int32_t last = 0; std::int32_t& own : aggregate_of)
    last = own = own == none ? last : own;
  return aggregate_of;
}

// Adds the entries of `a` to the places of their aggregates in Z^T A Z.
void add_entries(const sparse_matrix& a, const host_pattern& places,
                 std::span<const std::int32_t> of_rows, std::span<const std::int32_t> of_columns,
                 host_square& coarse) {
  const dtype type = a.dtype();
  const std::vector values = a.values().to_bytes();
  for (std::int32_t row = 0; row < places.rows(); ++row) {
    for (std::int32_t entry = places.offsets[row]; entry < places.offsets[row + 1]; ++entry)
      coarse.add(of_rows[row], of_columns[places.indices[entry]], element_at(type, values, entry));
  }
}

// Z (Z^T A Z)^-1 Z^T, or nothing if that matrix is as good as singular.
function coarse_solver(const matrix_state& a, const linear_operator& product, std::int64_t size) {
  constexpr std::int64_t least_rows_each = 8;
  channel& ranks = *a.ranks.channel();
  const std::int64_t rows_each = std::max(a.shape[0] / size, least_rows_each);
  const std::vector starts = ranks.starts((a.rows.size() + rows_each - 1) / rows_each);
  const row_range own{starts[ranks.rank()], starts[ranks.rank() + 1]};

  const host_pattern interior(a.block);
  std::vector aggregate_of = aggregate(interior, own.size());
  const sparse_matrix spread = selection(aggregate_of, own.size(), a.block.device());
  for (std::int32_t& number : aggregate_of) number += static_cast<std::int32_t>(own.first);

  const dtype type = a.block.dtype();
  const sparse_matrix& boundary = a.halo->boundary();
  host_square coarse(starts.back(), is_complex(type));
  add_entries(a.block, interior, aggregate_of, aggregate_of, coarse);
  add_entries(boundary, host_pattern(boundary), aggregate_of,
              a.halo->routes().ghosts_of(aggregate_of), coarse);
  ranks.sum(coarse.parts());

  const std::optional rows = coarse.inverse_rows(own, real_type(type) == dtype::f64 ? 1e-11 : 1e-5);
  if (ranks.total(rows ? 0 : 1) > 0) return {};
  std::vector<std::byte> bytes(rows->size() * part_bytes(type));
  narrow(*rows, type, bytes);
  const array inverse = from_bytes(bytes, type, {own.size(), starts.back()}, a.block.device());
  const sparse_matrix collect = transpose(selection(aggregate_of, starts.back(), a.block.device()));
  return [=](const expr& r) {
    const expr sums = product.sum_across(claret::matmul(collect, r));
    return claret::matmul(spread, sum(inverse * sums, 1));
  };
}

}  // namespace

std::function<function(function)> coarse_coupling(const matrix& a, const linear_operator& product,
                                                  std::int64_t size) {
  if (size == 0 || a.shape()[0] == 0) return {};
  return [=, made = std::make_shared<std::optional<function>>()](function local) -> function {
    if (!*made) *made = coarse_solver(a.state(), product, size);
    if (!**made) return local;
    return [product, local = std::move(local), coarse = **made](const expr& r) {
      const expr first = coarse(r);
      const expr second = first + local(r - product(first));
      return second + coarse(r - product(second));
    };
  };
}

}  // namespace claret::mpi::detail
