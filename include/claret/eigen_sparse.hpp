#pragma once

#include <Eigen/SparseCore>
#include <cstdint>
#include <span>

#include "claret/sparse.hpp"

// Copies from and to Eigen's sparse matrices. Only users of this header need Eigen.
namespace claret {

/// Any sparse Eigen expression, in either storage order.
template <class Derived>
sparse_matrix from_eigen(const Eigen::SparseMatrixBase<Derived>& source,
                         const device& target = default_device()) {
  Eigen::SparseMatrix<typename Derived::Scalar, Eigen::RowMajor, typename Derived::StorageIndex>
      csr = source.derived();
  csr.makeCompressed();
  return sparse_matrix::from_csr({csr.rows(), csr.cols()},
                                 std::span(csr.outerIndexPtr(), csr.rows() + 1),
                                 std::span(csr.innerIndexPtr(), csr.nonZeros()),
                                 std::span(csr.valuePtr(), csr.nonZeros()), target);
}

/// Waits for the entries, as an `Eigen::SparseMatrix` type.
template <class Sparse>
Sparse to_eigen(const sparse_matrix& source) {
  Eigen::SparseMatrix<typename Sparse::Scalar, Eigen::RowMajor, std::int32_t> csr(source.rows(),
                                                                                  source.columns());
  csr.resizeNonZeros(source.nnz());
  source.offsets().to_host(std::span(csr.outerIndexPtr(), source.rows() + 1));
  source.indices().to_host(std::span(csr.innerIndexPtr(), source.nnz()));
  source.values().to_host(std::span(csr.valuePtr(), source.nnz()));
  return csr;
}

}  // namespace claret
