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

/// `a` times a vector. Elementwise work and sums on the result join its kernel.
expr matmul(const sparse_matrix& a, const expr& x);

sparse_matrix astype(const sparse_matrix& a, dtype type);

/// With zeros where `a` stores nothing.
array diagonal(const sparse_matrix& a);

/// The negative Laplacian on a grid of any rank, with unit spacing and zero boundary values: for
/// three axes, the 7-point stencil. It is f64 by default, or f32 on a device without f64.
sparse_matrix poisson(const dims& grid, std::optional<dtype> type = {},
                      const device& target = default_device());

}  // namespace claret
