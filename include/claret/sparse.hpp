#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "claret/array.hpp"

namespace claret {

namespace detail {
class matrix_state;
}

/// The most rows, columns or stored entries of a sparse matrix.
inline constexpr std::int64_t max_sparse_size = 2'000'000'000;

/// How products with vectors read a matrix.
enum class sparse_format : std::uint8_t {
  automatic,  ///< Chosen from the lengths of the rows.
  sliced,     ///< Sliced ELL, for neighbouring rows of similar length.
  balanced,   ///< CSR cut into equal shares of work, for rows of any lengths.
};

std::string_view name_of(sparse_format format);

/// An immutable f32, f64, c64 or c128 matrix on a device, in compressed sparse rows. The columns of
/// each row ascend and do not repeat. Copies share everything.
class sparse_matrix {
 public:
  /// Row `i` has the entries from `offsets[i]` up to `offsets[i + 1]`. Columns may come in any
  /// order, and repeated ones are summed. Integer values become floats.
  static sparse_matrix from_csr(const dims& shape, const expr& offsets, const expr& indices,
                                const expr& values);

  template <host_range Offsets, host_range Indices, host_range Values>
  static sparse_matrix from_csr(const dims& shape, const Offsets& offsets, const Indices& indices,
                                const Values& values,
                                const claret::device& target = default_device()) {
    return from_csr(shape, from_host(offsets, target), from_host(indices, target),
                    from_host(values, target));
  }

  /// Without looking at the data, and so without a wait. The caller vouches that the offsets are
  /// right, and that each row's columns are in range, ascend and do not repeat.
  static sparse_matrix from_canonical_csr(const dims& shape, const expr& offsets,
                                          const expr& indices, const expr& values);

  /// From triplets in any order. Repeated places are summed.
  static sparse_matrix from_coo(const dims& shape, const expr& rows, const expr& columns,
                                const expr& values);

  template <host_range Rows, host_range Columns, host_range Values>
  static sparse_matrix from_coo(const dims& shape, const Rows& rows, const Columns& columns,
                                const Values& values,
                                const claret::device& target = default_device()) {
    return from_coo(shape, from_host(rows, target), from_host(columns, target),
                    from_host(values, target));
  }

  /// The elements of a matrix that are not zero.
  static sparse_matrix from_dense(const expr& elements);

  static sparse_matrix from_diagonal(const expr& values);

  const dims& shape() const;
  std::int64_t rows() const { return shape()[0]; }
  std::int64_t columns() const { return shape()[1]; }

  /// The number of stored entries, zeros among them.
  std::int64_t nnz() const { return values().size(); }
  claret::dtype dtype() const { return values().dtype(); }
  claret::device device() const { return values().device(); }

  /// The CSR arrays. Offsets and indices are i32.
  const array& offsets() const;
  const array& indices() const;
  const array& values() const;

  /// The row of each entry, as i32: with `indices` and `values`, the COO form.
  array row_indices() const;

  array to_dense() const;
  sparse_matrix to(const claret::device& target) const;

  /// Other values, in the order of `values()`, on the same pattern, whose analysis is reused.
  sparse_matrix with_values(const expr& values) const;

  /// The format in use, which is never `automatic`, and a matrix that uses another.
  sparse_format format() const;
  sparse_matrix with_format(sparse_format format) const;

  /// Whether it equals its conjugate transpose, up to rounding.
  bool is_hermitian() const;

  explicit sparse_matrix(std::shared_ptr<const detail::matrix_state> state)
      : state_(std::move(state)) {}
  const detail::matrix_state& state() const;

 private:
  std::shared_ptr<const detail::matrix_state> state_;
};

/// With a dense vector or matrix. Elementwise work and sums on `a` times `x` join its kernel.
expr matmul(const sparse_matrix& a, const expr& x);
expr matmul(const expr& x, const sparse_matrix& a);

/// Sums and products of two sparse matrices keep entries that cancel, as zeros.
sparse_matrix matmul(const sparse_matrix& a, const sparse_matrix& b);
sparse_matrix operator+(const sparse_matrix& a, const sparse_matrix& b);
sparse_matrix operator-(const sparse_matrix& a, const sparse_matrix& b);

/// It is made once, and `a` keeps it.
sparse_matrix transpose(const sparse_matrix& a);

/// These keep the pattern. `factor` is a number, on the host or on the device.
sparse_matrix astype(const sparse_matrix& a, dtype type);
sparse_matrix conj(const sparse_matrix& a);
sparse_matrix operator-(const sparse_matrix& a);
sparse_matrix operator*(const expr& factor, const sparse_matrix& a);
inline sparse_matrix operator*(const sparse_matrix& a, const expr& factor) { return factor * a; }
sparse_matrix scale_rows(const sparse_matrix& a, const expr& factors);
sparse_matrix scale_columns(const sparse_matrix& a, const expr& factors);

/// The norm of each row, of an order from 1 to infinity.
array row_norms(const sparse_matrix& a, double order = 2);

/// The matrix whose element `(i, j)` is element `(order[i], order[j])` of the square `a`.
sparse_matrix permute(const sparse_matrix& a, const expr& order);

/// An order for `permute` that draws the entries towards the diagonal. It is found on the host.
array reverse_cuthill_mckee(const sparse_matrix& a);

/// With zeros where `a` stores nothing.
array diagonal(const sparse_matrix& a);

/// The negative Laplacian on a grid of any rank, with unit spacing and zero boundary values: for
/// three axes, the 7-point stencil. It is f64 by default, or f32 on a device without f64.
sparse_matrix poisson(const dims& grid, std::optional<dtype> type = {},
                      const device& target = default_device());

}  // namespace claret
