#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mpi/halo.hpp"

namespace claret::mpi::detail {

struct matrix_state {
  communicator ranks;
  dims shape;
  std::int64_t nnz;
  row_range rows;
  row_range columns;
  sparse_matrix block;

  // A single rank needs none of these: its block is the matrix.
  std::optional<detail::halo> halo{};
  bool is_hermitian = false;
  bool is_finite = true;
};

/// A rank's rows on the host, as `matrix::from_csr` takes them.
struct host_rows {
  std::int64_t columns;
  std::span<const std::int64_t> offsets;
  std::span<const std::int64_t> indices;
  dtype type;
  std::vector<std::byte> values;
};

/// Checks the rows, and splits them into those of the block and those that need a halo.
matrix_state assemble(const communicator& ranks, host_rows rows, const device& home);

}  // namespace claret::mpi::detail
