#include <Eigen/IterativeLinearSolvers>

#include "sparse/peers.hpp"

namespace bench {
namespace {

using matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

matrix matrix_of(const host_matrix& a) {
  return Eigen::Map<const matrix>(a.rows(), a.columns, std::ssize(a.values), a.offsets.data(),
                                  a.indices.data(), a.values.data());
}

Eigen::VectorXd vector_of(const std::vector<double>& values) {
  return Eigen::VectorXd::Map(values.data(), std::ssize(values));
}

}  // namespace

double eigen_product_seconds(const host_matrix& a, const std::vector<double>& x) {
  const matrix rows = matrix_of(a);
  const Eigen::VectorXd operand = vector_of(x);
  Eigen::VectorXd y(a.rows());
  return time_of([&] { y.noalias() = rows * operand; });
}

double eigen_cg_iteration_seconds(const host_matrix& a, const std::vector<double>& b,
                                  std::int64_t iterations) {
  const matrix rows = matrix_of(a);
  const Eigen::VectorXd right_side = vector_of(b);
  Eigen::ConjugateGradient<matrix, Eigen::Lower | Eigen::Upper, Eigen::IdentityPreconditioner> cg(
      rows);
  cg.setTolerance(0).setMaxIterations(iterations);
  Eigen::VectorXd x;
  const double seconds = time_of([&] { x = cg.solve(right_side); });
  return seconds / static_cast<double>(cg.iterations());
}

}  // namespace bench
