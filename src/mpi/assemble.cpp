#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "mpi/matrix_state.hpp"
#include "mpi/numbers.hpp"

namespace claret::mpi::detail {
namespace {

// Sizes travel as doubles.
constexpr std::int64_t most_columns = std::int64_t{1} << 53;

void check_rows(const host_rows& rows) {
  const auto& [columns, offsets, indices, type, values] = rows;
  if (values.size() != indices.size() * itemsize(type)) {
    reject("from_csr: there are {} indices and {} values", indices.size(),
           values.size() / itemsize(type));
  }
  if (offsets.empty() || offsets.front() != 0 || offsets.back() != std::ssize(indices) ||
      !std::ranges::is_sorted(offsets))
    reject("from_csr: the offsets must rise from 0 to the {} entries", indices.size());
  if (std::max(std::ssize(offsets), std::ssize(indices)) > max_sparse_size)
    reject("from_csr: a rank can have at most {} rows and entries", max_sparse_size);
  if (columns < 0 || columns > most_columns)
    reject("from_csr: a matrix cannot have {} columns", columns);
  for (const std::int64_t column : indices) {
    if (column < 0 || column >= rows.columns)
      reject("from_csr: column {} is not among the {} of the matrix", column, columns);
  }
}

// Whether the entries outside the blocks mirror each other. Each pair of places has a random
// weight, with which an entry and its mirror image cancel in a sum over all ranks.
class mirror_check {
 public:
  void add(std::int64_t row, std::int64_t column, std::complex<double> value) {
    const std::complex term = weight(std::min(row, column), std::max(row, column)) *
                              (row < column ? value : -std::conj(value));
    sums_ = {sums_[0] + term.real(), sums_[1] + term.imag(), sums_[2] + std::abs(term)};
  }

  bool holds(channel& ranks, dtype type) {
    ranks.sum(sums_);
    const double tolerance = real_type(type) == dtype::f64 ? 0x1p-40 : 0x1p-20;
    return std::hypot(sums_[0], sums_[1]) <= tolerance * sums_[2];
  }

 private:
  static double weight(std::uint64_t low, std::uint64_t high) {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15U;
    const std::uint64_t bits = std::rotl(((low * golden) + high) * golden, 32) * golden;
    return 1 + (static_cast<double>(bits) * 0x1p-64);
  }

  std::array<double, 3> sums_{};
};

struct pattern {
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> indices;
  bool is_canonical = true;

  void add(std::int64_t column) {
    if (std::ssize(indices) > offsets.back() && column <= indices.back()) is_canonical = false;
    indices.push_back(static_cast<std::int32_t>(column));
  }
  void end_row() { offsets.push_back(static_cast<std::int32_t>(indices.size())); }

  sparse_matrix upload(std::int64_t columns, dtype type, std::span<const std::byte> values,
                       const device& home) const {
    const dims shape{offsets.size() - 1, columns};
    const array starts = from_host(offsets, home);
    const array places = from_host(indices, home);
    const array numbers =
        from_bytes(values.first(indices.size() * itemsize(type)), type, places.shape(), home);
    return is_canonical ? sparse_matrix::from_canonical_csr(shape, starts, places, numbers)
                        : sparse_matrix::from_csr(shape, starts, places, numbers);
  }
};

// The entries in a rank's own columns, whose values move to the front of the given ones, and the
// rest.
struct split_rows {
  split_rows(host_rows& rows, std::int64_t first_row, const row_range& own) {
    for (const std::int64_t column : rows.indices) {
      if (!own.contains(column)) ghosts.push_back(column);
    }
    interior.indices.reserve(rows.indices.size() - ghosts.size());
    std::ranges::sort(ghosts);
    ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());

    const std::size_t item = itemsize(rows.type);
    for (std::int64_t row = 0; row + 1 < std::ssize(rows.offsets); ++row) {
      for (std::int64_t entry = rows.offsets[row]; entry < rows.offsets[row + 1]; ++entry) {
        const std::int64_t column = rows.indices[entry];
        const std::complex value = element_at(rows.type, rows.values, entry);
        const std::span bytes = std::span(rows.values).subspan(entry * item, item);
        is_finite &= std::isfinite(value.real()) && std::isfinite(value.imag());
        if (own.contains(column)) {
          std::memmove(&rows.values[interior.indices.size() * item], bytes.data(), item);
          interior.add(column - own.first);
        } else {
          boundary_values.append_range(bytes);
          boundary.add(std::ranges::lower_bound(ghosts, column) - ghosts.begin());
          mirrors.add(first_row + row, column, value);
        }
      }
      interior.end_row();
      boundary.end_row();
    }
  }

  std::vector<std::int64_t> ghosts;
  pattern interior;
  pattern boundary;
  std::vector<std::byte> boundary_values;
  mirror_check mirrors;
  bool is_finite = true;
};

std::vector<std::int64_t> equal_starts(std::int64_t size, int ranks) {
  std::vector<std::int64_t> starts(ranks + 1);
  for (int rank = 0; rank < ranks; ++rank) starts[rank + 1] = row_share{rank, ranks}.of(size).last;
  return starts;
}

}  // namespace

matrix_state assemble(const communicator& ranks, host_rows rows, const device& home) {
  check_rows(rows);
  channel& all = *ranks.channel();
  all.require_same("from_csr: the number of columns and the type",
                   {static_cast<double>(rows.columns), static_cast<double>(rows.type)});
  const std::vector row_starts = all.starts(std::ssize(rows.offsets) - 1);
  const bool is_square = row_starts.back() == rows.columns;
  const std::vector starts = is_square ? row_starts : equal_starts(rows.columns, all.size());
  const row_range own_rows{row_starts[all.rank()], row_starts[all.rank() + 1]};
  const row_range own{starts[all.rank()], starts[all.rank() + 1]};
  if (own.size() > max_sparse_size)
    reject("from_csr: {} columns are too many for {} ranks", rows.columns, all.size());

  split_rows parts(rows, own_rows.first, own);
  const sparse_matrix block = parts.interior.upload(own.size(), rows.type, rows.values, home);
  const sparse_matrix boundary =
      parts.boundary.upload(std::ssize(parts.ghosts), rows.type, parts.boundary_values, home);
  matrix_state made{ranks,
                    {row_starts.back(), rows.columns},
                    all.total(block.nnz() + boundary.nnz()),
                    own_rows,
                    own,
                    block};
  if (all.size() == 1) return made;

  made.halo.emplace(halo_routes(ranks.channel(), starts, parts.ghosts), block, boundary);
  made.is_finite = all.total(parts.is_finite ? 0 : 1) == 0;
  made.is_hermitian = is_square && parts.mirrors.holds(all, rows.type) &&
                      all.total(block.nnz() == 0 || block.is_hermitian() ? 0 : 1) == 0;
  return made;
}

}  // namespace claret::mpi::detail
