#include "solve/direct.hpp"

#include <Eigen/SparseLU>
#include <span>
#include <vector>

#include "runtime/fail.hpp"

// A complex system is solved as a real one of twice the order, with the parts side by side.
namespace claret::detail {
namespace {

using host_matrix = Eigen::SparseMatrix<double>;

constexpr std::int64_t most_entries = 10'000'000;
constexpr double most_factor_entries = 1e8;
constexpr double most_operations = 2e11;

template <class Real>
Eigen::VectorXd parts_as(const array& numbers) {
  const std::vector bytes = numbers.to_bytes();
  Eigen::VectorX<Real> parts(bytes.size() / sizeof(Real));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(parts.data(), parts.size())).begin());
  return parts.template cast<double>();
}

Eigen::VectorXd parts_of(const array& numbers) {
  return real_type(numbers.dtype()) == dtype::f64 ? parts_as<double>(numbers)
                                                  : parts_as<float>(numbers);
}

array from_parts(const Eigen::VectorXd& parts, const array& like) {
  const auto upload = [&](const auto& vector) {
    return from_bytes(std::as_bytes(std::span(vector.data(), vector.size())), like.dtype(),
                      like.shape(), like.device());
  };
  return real_type(like.dtype()) == dtype::f64 ? upload(parts)
                                               : upload(Eigen::VectorXf(parts.cast<float>()));
}

host_matrix on_host(const sparse_matrix& a) {
  const std::vector offsets = a.offsets().to_host<int>();
  const std::vector indices = a.indices().to_host<int>();
  const Eigen::VectorXd parts = parts_of(a.values());
  const int width = is_complex(a.dtype()) ? 2 : 1;
  std::vector<Eigen::Triplet<double>> triplets;
  for (int row = 0; row < a.rows(); ++row) {
    for (Eigen::Index entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      const int i = width * row;
      const int j = width * indices[entry];
      for (int k = 0; k < width; ++k) triplets.emplace_back(i + k, j + k, parts[width * entry]);
      if (width == 1) continue;
      triplets.emplace_back(i + 1, j, parts[(2 * entry) + 1]);
      triplets.emplace_back(i, j + 1, -parts[(2 * entry) + 1]);
    }
  }
  host_matrix result(width * a.rows(), width * a.columns());
  result.setFromTriplets(triplets.begin(), triplets.end());
  return result;
}

// Whatever the pivots, each factor lies within the Cholesky factor of `A^T A` (George and Ng,
// 1985). This counts its entries by walking the elimination tree, until they are too many.
bool factors_fit(const host_matrix& a, const Eigen::VectorXi& places) {
  const auto size = static_cast<int>(a.cols());
  std::vector<int> order(size);
  for (int column = 0; column < size; ++column) order[places[column]] = column;
  std::vector first_in_row(size, -1);
  std::vector parents(size, -1);
  std::vector visited(size, -1);
  std::vector counts(size, 0);
  double entries = 0;
  double operations = 0;
  for (int j = 0; j < size; ++j) {
    visited[j] = j;
    for (host_matrix::InnerIterator entry(a, order[j]); entry; ++entry) {
      if (first_in_row[entry.row()] < 0) first_in_row[entry.row()] = j;
      for (int k = first_in_row[entry.row()]; visited[k] != j; k = parents[k]) {
        visited[k] = j;
        if (parents[k] < 0) parents[k] = j;
        entries += 2;
        operations += 4.0 * ++counts[k];
      }
    }
    if (entries > most_factor_entries || operations > most_operations) return false;
  }
  return true;
}

}  // namespace

struct host_lu::factors {
  host_matrix a;
  Eigen::SparseLU<host_matrix> lu;
  bool is_regular = false;
};

host_lu::host_lu(const sparse_matrix& a) {
  if (a.nnz() > most_entries) {
    fail("the direct method takes up to {} entries, and the matrix has {}", most_entries, a.nnz());
  }
  const auto made = std::make_shared<factors>();
  factors_ = made;
  if (a.rows() == 0 || a.nnz() < a.rows()) return;
  made->a = on_host(a);
  made->lu.analyzePattern(made->a);
  if (!factors_fit(made->a, made->lu.colsPermutation().indices())) {
    fail("the direct method could need more than its {:g} entries or {:g} operations",
         most_factor_entries, most_operations);
  }
  made->lu.factorize(made->a);
  made->is_regular = made->lu.lastErrorMessage().empty();
}

std::optional<array> host_lu::solve(const array& b) const {
  constexpr int refinements = 2;
  const auto& [a, lu, is_regular] = *factors_;
  if (b.size() == 0) return b;
  if (!is_regular) return std::nullopt;
  Eigen::VectorXd parts = parts_of(b);
  // To a real matrix, a complex vector is two real ones.
  const Eigen::Index vectors = parts.size() / a.rows();
  for (Eigen::Index vector = 0; vector < vectors; ++vector) {
    auto own = parts(Eigen::seqN(vector, a.rows(), vectors));
    Eigen::VectorXd x = Eigen::VectorXd::Zero(a.rows());
    for (int round = 0; round <= refinements; ++round) {
      const Eigen::VectorXd r = own - a * x;
      const Eigen::VectorXd correction = lu.solve(r);
      x += correction;
    }
    own = x;
  }
  return from_parts(parts, b);
}

}  // namespace claret::detail
