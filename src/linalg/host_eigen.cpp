#include "linalg/host_eigen.hpp"

#include <Eigen/Eigenvalues>

#include "runtime/fail.hpp"

namespace claret::detail {
namespace {

using solver = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;

host_eigensystem results_of(const solver& solved, double scale) {
  if (solved.info() != Eigen::Success) fail<error>("the QR iteration on the host did not converge");
  const Eigen::VectorXd values = solved.eigenvalues() * scale;
  const Eigen::MatrixXd& vectors = solved.eigenvectors();
  return {{values.begin(), values.end()}, {vectors.data(), vectors.data() + vectors.size()}};
}

}  // namespace

host_eigensystem host_tridiagonal_eigensystem(std::span<const double> diagonal,
                                              std::span<const double> subdiagonal) {
  const Eigen::Map<const Eigen::VectorXd> d(diagonal.data(), std::ssize(diagonal));
  const Eigen::Map<const Eigen::VectorXd> e(subdiagonal.data(), std::ssize(subdiagonal));
  // Eigen's test for convergence assumes elements near 1.
  const double peak =
      std::max(d.lpNorm<Eigen::Infinity>(), e.size() == 0 ? 0 : e.lpNorm<Eigen::Infinity>());
  const double scale = std::isnormal(peak) ? std::ldexp(1, std::ilogb(peak)) : 1;
  return results_of(solver().computeFromTridiagonal(d / scale, e / scale), scale);
}

host_eigensystem host_symmetric_eigensystem(std::span<const double> matrix, std::ptrdiff_t size) {
  return results_of(solver(Eigen::Map<const Eigen::MatrixXd>(matrix.data(), size, size)), 1);
}

}  // namespace claret::detail
