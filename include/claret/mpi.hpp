#pragma once

#include <mpi.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "claret/file_rows.hpp"
#include "claret/solve.hpp"

// Sparse systems whose rows are spread over MPI ranks, each with a device. A vector is an ordinary
// array of the rank's own rows. All ranks make the same calls in the same order, other than those
// that only return a property. If a call throws on one rank, it throws on all.
namespace claret::mpi {

namespace detail {
class channel;
struct matrix_state;
}  // namespace detail

/// What all ranks together have sent since their communicator was made.
struct traffic {
  std::int64_t messages = 0;  ///< From one rank to another.
  std::int64_t bytes = 0;     ///< In those messages.
  std::int64_t all_reduces = 0;
  std::int64_t reduced_bytes = 0;  ///< In the results of those.

  friend traffic operator-(const traffic& a, const traffic& b) {
    return {a.messages - b.messages, a.bytes - b.bytes, a.all_reduces - b.all_reduces,
            a.reduced_bytes - b.reduced_bytes};
  }
};

/// A shared handle to a duplicate of the caller's communicator, for one thread at a time. The
/// caller starts and ends MPI, and may end it before the last handle is gone.
class communicator {
 public:
  explicit communicator(MPI_Comm ranks);

  int rank() const;
  int size() const;
  mpi::traffic traffic() const;

  /// Runs `work` on each rank. If it throws on any, the others stop waiting for that rank and throw
  /// an error with its message. The communicator stays usable.
  void together(const std::function<void()>& work) const;

  const std::shared_ptr<detail::channel>& channel() const { return channel_; }

 private:
  std::shared_ptr<detail::channel> channel_;
};

/// The ranks of a machine take turns over the device that `selector` or else `CLARET_DEVICE` picks,
/// and the others of the same model. An index gives that device to all of them.
device open_device(const communicator& ranks, std::string_view selector = {},
                   const device_options& options = {});

/// About how many unknowns the coarse correction has in all. With 0 there is none.
inline constexpr std::int64_t default_coarse_size = 512;

/// An immutable sparse matrix, of which each rank has the rows that follow those of the rank
/// before.
class matrix {
 public:
  /// From this rank's rows, which may be none, as in `sparse_matrix::from_csr`. The `indices` count
  /// the `columns` of the whole matrix. The rows stay on the device of the `values`.
  static matrix from_csr(const communicator& ranks, std::int64_t columns,
                         std::span<const std::int64_t> offsets,
                         std::span<const std::int64_t> indices, const expr& values);

  /// The same from a matrix with this rank's rows and all the columns.
  static matrix from_rows(const communicator& ranks, sparse_matrix rows);

  /// Of the whole matrix.
  const dims& shape() const;
  std::int64_t nnz() const;

  /// The elements of `A x` and of `x` that this rank holds. They are the same if `A` is square, and
  /// otherwise the ranks have equal shares of the columns.
  row_range own_rows() const;
  row_range own_columns() const;

  /// The entries in those rows and columns, from which to make a preconditioner.
  const sparse_matrix& block() const;
  claret::dtype dtype() const { return block().dtype(); }
  claret::device device() const { return block().device(); }

  /// The product and the sums over all ranks, for `compile` and `iterate`. Use it inside
  /// `together`.
  linear_operator as_operator(std::int64_t coarse_size = default_coarse_size) const;

  explicit matrix(std::shared_ptr<const detail::matrix_state> state) : state_(std::move(state)) {}
  const detail::matrix_state& state() const;

 private:
  std::shared_ptr<const detail::matrix_state> state_;
};

array matmul(const matrix& a, const expr& x);

/// As their namesakes for one device. The ranks get equal shares of the rows.
matrix poisson(const communicator& ranks, const dims& grid, std::optional<dtype> type,
               const device& target);
matrix read_sparse(const communicator& ranks, const std::filesystem::path& path,
                   std::optional<dtype> type, const device& target);
array read_array(const communicator& ranks, const std::filesystem::path& path,
                 const device& target);

/// Rank 0 writes the rows of all ranks to one file, a piece at a time.
void write_array(const communicator& ranks, const std::filesystem::path& path, const expr& rows);

/// As `claret::solver`, with the same options on every rank. A preconditioner, by name or as an
/// operator, is one of `a.block()`. All of the result but `x` and the times is the same everywhere.
class solver {
 public:
  explicit solver(const matrix& a, solve_options options = {},
                  std::int64_t coarse_size = default_coarse_size);

  solve_result solve(const expr& b) const { return solve(b, x0_); }
  solve_result solve(const expr& b, const array& x0) const;

 private:
  matrix a_;
  array x0_;
  std::optional<claret::solver> local_;
};

solve_result solve(const matrix& a, const expr& b, const solve_options& options = {});

}  // namespace claret::mpi
