#include "solve/eigen/host_eigen.hpp"

#include <Eigen/Eigenvalues>

#include "runtime/fail.hpp"

namespace claret::detail {

host_eigensystem host_symmetric_eigensystem(std::span<const double> matrix, std::ptrdiff_t size) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solved(
      Eigen::Map<const Eigen::MatrixXd>(matrix.data(), size, size));
  if (solved.info() != Eigen::Success) fail<error>("the QR iteration on the host did not converge");
  const Eigen::VectorXd& values = solved.eigenvalues();
  const Eigen::MatrixXd& vectors = solved.eigenvectors();
  return {{values.begin(), values.end()}, {vectors.data(), vectors.data() + vectors.size()}};
}

}  // namespace claret::detail
