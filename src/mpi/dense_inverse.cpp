#include "mpi/dense_inverse.hpp"

#include <Eigen/LU>
#include <cmath>

namespace claret::mpi::detail {
namespace {

// Eigen's matrices are column-major, so it sees the transposes of both.
template <class Scalar>
bool invert(std::span<double> parts, std::int64_t order, const row_range& rows, double least_rcond,
            std::span<double> result) {
  using dense = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;
  Eigen::Map<dense> a(reinterpret_cast<Scalar*>(parts.data()), order, order);
  const Eigen::VectorXd scales = a.diagonal().unaryExpr(
      [](Scalar value) { return value == 0.0 ? 1 : 1 / std::sqrt(std::abs(value)); });
  const Eigen::PartialPivLU<dense> lu(scales.asDiagonal() * a * scales.asDiagonal());
  if (!(lu.rcond() >= least_rcond)) return false;

  dense wanted = dense::Zero(order, rows.size());
  for (std::int64_t row = rows.first; row < rows.last; ++row)
    wanted(row, row - rows.first) = scales[row];
  if (rows.size() > 0) wanted = lu.solve(wanted).eval();
  Eigen::Map<dense>(reinterpret_cast<Scalar*>(result.data()), order, rows.size()) =
      scales.asDiagonal() * wanted;
  return wanted.allFinite();
}

}  // namespace

std::optional<std::vector<double>> host_square::inverse_rows(const row_range& rows,
                                                             double least_rcond) {
  std::vector<double> result(rows.size() * order_ * width_);
  const auto typed = width_ == 2 ? invert<std::complex<double>> : invert<double>;
  if (!typed(parts_, order_, rows, least_rcond, result)) return std::nullopt;
  return result;
}

}  // namespace claret::mpi::detail
