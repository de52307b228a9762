#include "harness/viennacl.hpp"

#include <algorithm>

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/bicgstab.hpp>
#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/gmres.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/sliced_ell_matrix.hpp>

#include "sparse/peers.hpp"

namespace bench {
namespace {

using vector = viennacl::vector<double>;

// The iterators that viennacl::copy wants of a host matrix.
struct matrix_adapter {
  using value_type = double;
  using size_type = std::size_t;

  struct const_iterator2 {
    const host_matrix* a;
    std::size_t row;
    std::int32_t entry;

    double operator*() const { return a->values[entry]; }
    std::size_t index1() const { return row; }
    std::size_t index2() const { return a->indices[entry]; }
    void operator++() { ++entry; }
    bool operator==(const const_iterator2&) const = default;
  };

  struct const_iterator1 {
    const host_matrix* a;
    std::size_t row;

    const_iterator2 begin() const { return {a, row, a->offsets[row]}; }
    const_iterator2 end() const { return {a, row, a->offsets[row + 1]}; }
    std::size_t index1() const { return row; }
    void operator++() { ++row; }
    bool operator==(const const_iterator1&) const = default;
  };

  const host_matrix* a;

  std::size_t size1() const { return a->rows(); }
  std::size_t size2() const { return a->columns; }
  const_iterator1 begin1() const { return {a, 0}; }
  const_iterator1 end1() const { return {a, size1()}; }
};

vector uploaded(const std::vector<double>& values) {
  start_viennacl();
  vector result(values.size());
  viennacl::fast_copy(values, result);
  return result;
}

// The least that `seconds` gives for a format.
template <class Seconds>
double best_format(const host_matrix& a, bool skewed, const Seconds& seconds) {
  viennacl::compressed_matrix<double> csr;
  csr.set(a.offsets.data(), a.indices.data(), a.values.data(), a.rows(), a.columns,
          a.values.size());
  if (skewed) return seconds(csr);
  viennacl::sliced_ell_matrix<double> sliced;
  viennacl::copy(matrix_adapter{&a}, sliced);
  return std::min(seconds(csr), seconds(sliced));
}

template <class Matrix, class Tag>
double seconds_per_iteration(const Matrix& a, const vector& b, const Tag& tag) {
  const double seconds = time_of([&] { const vector x = viennacl::linalg::solve(a, b, tag); });
  return seconds / static_cast<double>(tag.iters());
}

}  // namespace

double viennacl_product_seconds(const host_matrix& a, const std::vector<double>& x, bool skewed) {
  const vector operand = uploaded(x);
  vector y(a.rows());
  return best_format(a, skewed, [&](const auto& matrix) {
    return time_of([&] { y = viennacl::linalg::prod(matrix, operand); });
  });
}

double viennacl_iteration_seconds(const host_matrix& a, const std::vector<double>& b,
                                  cr::solve_method method, std::int64_t iterations) {
  namespace linalg = viennacl::linalg;
  constexpr double unreachable = 1e-30;
  const vector right_side = uploaded(b);
  const auto steps = static_cast<unsigned>(iterations);
  return best_format(a, false, [&](const auto& matrix) {
    if (method == cr::solve_method::cg)
      return seconds_per_iteration(matrix, right_side, linalg::cg_tag(unreachable, steps));
    if (method == cr::solve_method::bicgstab)
      return seconds_per_iteration(matrix, right_side, linalg::bicgstab_tag(unreachable, steps));
    return seconds_per_iteration(matrix, right_side, linalg::gmres_tag(unreachable, steps, 30));
  });
}

}  // namespace bench
